package io.ringstore.bench;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.SortedMap;
import java.util.concurrent.CompletionStage;
import java.util.stream.IntStream;

/** YCSB's table in one store: a text key, and ten fields. No call blocks. */
interface Records {
  List<String> FIELDS = IntStream.range(0, 10).mapToObj(i -> "field" + i).toList();

  /** {@code fields} are in the order of {@link #FIELDS}. */
  record Entry(String key, List<ByteBuffer> fields) {}

  /** Sets one field, or all of them. */
  CompletionStage<?> write(String key, SortedMap<String, byte[]> fields);

  /** The record, or none. */
  CompletionStage<List<Entry>> read(String key);

  /** Up to {@code count} records in token order, from this key's place on. */
  CompletionStage<List<Entry>> scan(String key, int count);
}
