package io.ringstore.storage;

import io.ringstore.model.failure.Limits;
import io.ringstore.model.key.Key;
import io.ringstore.model.key.KeySpan;
import io.ringstore.model.row.RangeDelete;
import io.ringstore.model.row.Version;
import io.ringstore.peer.v1.DeletedSpan;
import io.ringstore.storage.engine.Engine;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Range deletes in the engine. They are disjoint and keyed by their end, so one seek finds the one
 * that covers a key, however many a partition has.
 */
final class StoredDeletes {
  private StoredDeletes() {}

  static byte[] keyOf(RangeDelete delete) {
    return Records.in(Records.DELETES, delete.span().to());
  }

  static boolean anyIn(Engine.View view, int table) {
    try (Engine.Cursor cursor =
        view.cursor(
            Records.numbered(Records.DELETES, table),
            Records.numbered(Records.DELETES, table + 1),
            false)) {
      return cursor.advance();
    }
  }

  static @Nullable Version covering(Engine.View view, Key key) {
    RangeDelete first = firstEndingAfter(view, key);
    return first != null && first.span().contains(key) ? first.version() : null;
  }

  /** The first {@code limit} deletes that overlap or adjoin a span, from the given end of it. */
  static List<RangeDelete> touching(Engine.View view, KeySpan span, boolean reverse, int limit) {
    List<RangeDelete> found = new ArrayList<>();
    Key end = Key.after(span.from().table(), span.lastToken());
    if (reverse) {
      end = span.to().next();
      RangeDelete straddling = firstEndingAfter(view, span.to());
      if (straddling != null && !span.to().isBefore(straddling.span().from())) {
        found.add(straddling);
      }
    }
    try (Engine.Cursor cursor =
        view.cursor(
            Records.in(Records.DELETES, span.from()), Records.in(Records.DELETES, end), reverse)) {
      while (found.size() < limit && cursor.advance()) {
        RangeDelete delete = parse(cursor.value());
        if (span.to().isBefore(delete.span().from())) {
          break;
        }
        found.add(delete);
      }
    }
    return found;
  }

  /** How many deletes some new ones would rewrite; it stops counting once past the limit. */
  static int replacedBy(Engine.View view, List<RangeDelete> deletes) {
    int count = 0;
    for (int i = 0; i < deletes.size() && count <= Limits.REPLACED_RANGE_DELETES; i++) {
      count +=
          touching(view, deletes.get(i).span(), false, Limits.REPLACED_RANGE_DELETES - count + 1)
              .size();
    }
    return count;
  }

  /** Looks no further than the key's token: a delete lies within one partition. */
  private static @Nullable RangeDelete firstEndingAfter(Engine.View view, Key key) {
    byte[] end = Records.in(Records.DELETES, Key.after(key.table(), key.token()));
    try (Engine.Cursor cursor = view.cursor(Records.in(Records.DELETES, key.next()), end, false)) {
      return cursor.advance() ? parse(cursor.value()) : null;
    }
  }

  static RangeDelete parse(byte[] value) {
    return RangeDelete.of(Records.parse(DeletedSpan.parser(), value));
  }
}
