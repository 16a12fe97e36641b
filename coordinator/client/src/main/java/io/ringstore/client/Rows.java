package io.ringstore.client;

import java.util.Spliterator;
import java.util.Spliterators;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;

/**
 * Rows that are fetched as they are consumed, one page ahead. Each iteration reads afresh, blocks
 * between pages, and fails with {@link RingstoreException}.
 */
public interface Rows extends Iterable<TypedRow> {
  @Override
  default Spliterator<TypedRow> spliterator() {
    return Spliterators.spliteratorUnknownSize(iterator(), Spliterator.ORDERED);
  }

  default Stream<TypedRow> stream() {
    return StreamSupport.stream(spliterator(), false);
  }
}
