package io.ringstore.cluster.repair;

import com.google.common.collect.Iterables;
import com.google.common.primitives.Longs;
import io.ringstore.model.key.Key;
import io.ringstore.model.key.KeySpan;
import io.ringstore.model.key.TokenRange;
import io.ringstore.model.metadata.Metadata;
import io.ringstore.model.row.Marks;
import io.ringstore.model.schema.TableSchema;
import io.ringstore.peer.v1.Exchange;
import io.ringstore.storage.Segments;
import io.ringstore.storage.Store;
import io.ringstore.storage.StoredPage;
import java.util.ArrayList;
import java.util.List;

/** Adjoining segments, of which {@code segment} is the first, or what a page limit has left. */
record SegmentPart(int segment, KeySpan span) {
  /** Keeps a list of hashes small, and a step short. */
  private static final int PAGE_ROWS = 4_096;

  /** Joins those of some ascending segments that adjoin, since each read has a cost of its own. */
  static List<SegmentPart> of(Metadata metadata, TableSchema table, List<Integer> segments) {
    List<SegmentPart> parts = new ArrayList<>();
    for (int segment : segments) {
      SegmentPart next = whole(metadata, table, segment);
      SegmentPart last = Iterables.getLast(parts, null);
      if (last != null && last.span.to().equals(next.span.from())) {
        parts.set(
            parts.size() - 1,
            new SegmentPart(last.segment, new KeySpan(last.span.from(), next.span.to())));
      } else {
        parts.add(next);
      }
    }
    return parts;
  }

  private static SegmentPart whole(Metadata metadata, TableSchema table, int segment) {
    return new SegmentPart(segment, Segments.keys(metadata.ranges(), table.id(), segment));
  }

  static SegmentPart of(Metadata metadata, TableSchema table, Exchange.Offer offer) {
    KeySpan whole = whole(metadata, table, offer.getSegment()).span;
    return new SegmentPart(
        offer.getSegment(),
        new KeySpan(
            offer.getFrom().isEmpty() ? whole.from() : Key.of(offer.getFrom()),
            offer.getTo().isEmpty() ? whole.to() : Key.of(offer.getTo())));
  }

  /** Waits for the disk. */
  StoredPage read(Store store, TableSchema table) {
    return store.reader().page(table, span, false, PAGE_ROWS, Long.MIN_VALUE);
  }

  Exchange.Offer offer(Metadata metadata, TableSchema table, StoredPage page) {
    KeySpan whole = whole(metadata, table, segment).span;
    Key to = page.cut() != null ? page.cut() : span.to();
    Exchange.Offer.Builder offer =
        Exchange.Offer.newBuilder()
            .setSegment(segment)
            .addAllHashes(Longs.asList(page.rows().hashes()));
    if (!span.from().equals(whole.from())) {
      offer.setFrom(span.from().toByteString());
    }
    if (!to.equals(whole.to())) {
      offer.setTo(to.toByteString());
    }
    return offer.build();
  }

  SegmentPart from(Key key) {
    return new SegmentPart(segment, span.beyond(key, false));
  }

  /** Those of a table's marks that are on this part. */
  Marks own(Marks marks) {
    return marks.within(TokenRange.of(span));
  }
}
