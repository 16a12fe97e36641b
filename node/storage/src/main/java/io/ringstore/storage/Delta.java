package io.ringstore.storage;

import com.google.protobuf.CodedInputStream;
import com.google.protobuf.CodedOutputStream;
import io.ringstore.model.key.Key;
import io.ringstore.model.row.KeyedRow;
import io.ringstore.model.row.RangeDelete;
import io.ringstore.model.row.Row;
import io.ringstore.model.row.Version;
import io.ringstore.storage.engine.StorageException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a change to one row or range delete adds to its segment's digest and its range's counts. */
@SuppressWarnings("EnumOrdinal") // Count's order is the format.
final class Delta {
  final int table;
  final long token;
  final long[] counts = new long[Count.KINDS];
  long digest;

  /** When a sweep will next find something to free, and the mark that will let it purge. */
  long freeDue = Version.NEVER;

  long purgeDue = Version.NEVER;

  Delta(int table, long token) {
    this.table = table;
    this.token = token;
  }

  static Delta ofRow(Key key, @Nullable KeyedRow before, @Nullable KeyedRow after) {
    Delta delta = new Delta(key.table(), key.token());
    if (before != null) {
      delta.add(before, -1);
    }
    if (after != null) {
      delta.add(after, 1);
      delta.freeDue = after.row().freeDue();
      delta.purgeDue = after.row().purgeDue();
    }
    return delta;
  }

  /** {@code sign} is 1 for a delete that is stored, and -1 for one that is removed. */
  static Delta ofDelete(RangeDelete delete, int sign) {
    Delta delta = new Delta(delete.span().from().table(), delete.token());
    delta.digest = sign * delete.hash();
    delta.counts[Count.TOMBSTONES.ordinal()] = sign;
    delta.counts[Count.RANGE_DELETES.ordinal()] = sign;
    delta.setBytes((long) sign * delete.size());
    if (sign > 0) {
      delta.freeDue = Tally.AT_ONCE;
      delta.purgeDue = delete.version().deleteDue();
    }
    return delta;
  }

  void setBytes(long bytes) {
    counts[Count.BYTES.ordinal()] = bytes;
  }

  private void add(KeyedRow stored, int sign) {
    Row row = stored.row();
    digest += sign * stored.hash();
    counts[Count.ROWS.ordinal()] += row.isLive(Long.MIN_VALUE) ? sign : 0;
    Count purgeable = stored.key().holdsNotes() ? Count.NOTES : Count.TOMBSTONES;
    counts[purgeable.ordinal()] += row.purgeDue() != Version.NEVER ? sign : 0;
    counts[Count.EXPIRING.ordinal()] += row.freeDue() != Version.NEVER ? sign : 0;
    counts[Count.BYTES.ordinal()] += (long) sign * stored.size();
  }

  /**
   *
   *
   * <pre>journal record := (table | token:8 | digest:8 | count*)*</pre>
   *
   * The table is a varint, counts are zigzag varints, and the rest is little-endian.
   */
  static byte[] encode(List<Delta> deltas) {
    byte[] buffer = new byte[deltas.size() * (21 + 10 * Count.KINDS)];
    CodedOutputStream out = CodedOutputStream.newInstance(buffer);
    try {
      for (Delta delta : deltas) {
        out.writeUInt32NoTag(delta.table);
        out.writeFixed64NoTag(delta.token);
        out.writeFixed64NoTag(delta.digest);
        for (long count : delta.counts) {
          out.writeSInt64NoTag(count);
        }
      }
    } catch (IOException e) {
      throw new IllegalStateException("the journal record's size was miscounted", e);
    }
    return Arrays.copyOf(buffer, out.getTotalBytesWritten());
  }

  static List<Delta> decode(byte[] record) {
    List<Delta> deltas = new ArrayList<>();
    try {
      CodedInputStream in = CodedInputStream.newInstance(record);
      while (!in.isAtEnd()) {
        Delta delta = new Delta(in.readUInt32(), in.readFixed64());
        delta.digest = in.readFixed64();
        for (int i = 0; i < Count.KINDS; i++) {
          delta.counts[i] = in.readSInt64();
        }
        deltas.add(delta);
      }
    } catch (IOException e) {
      throw new StorageException("a journal record is malformed", true, e);
    }
    return deltas;
  }
}
