package io.ringstore.model.row;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import com.dynatrace.hash4j.hashing.Hasher64;
import com.dynatrace.hash4j.hashing.Hashing;
import com.google.common.collect.Lists;
import com.google.common.primitives.Longs;
import com.google.protobuf.UnsafeByteOperations;
import io.ringstore.model.key.Key;
import io.ringstore.model.key.KeySpan;
import io.ringstore.peer.v1.Copy;
import io.ringstore.peer.v1.Rows;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.LongPredicate;
import java.util.stream.LongStream;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * Rows of one table in ascending key order, with the range deletes among them: a mutation, a page,
 * or what repair copies. No row holds anything that one of the deletes hides.
 */
public record RowSet(List<KeyedRow> rows, RangeDeletes deletes) {
  public static final RowSet EMPTY = new RowSet(List.of(), RangeDeletes.NONE);

  public static RowSet of(@Nullable KeyedRow row) {
    return row == null ? EMPTY : new RowSet(List.of(row), RangeDeletes.NONE);
  }

  public static RowSet of(Rows message) {
    checkArgument(message.getKeysCount() == message.getRowsCount(), "malformed rows");
    List<KeyedRow> rows = new ArrayList<>(message.getKeysCount());
    for (int i = 0; i < message.getKeysCount(); i++) {
      rows.add(KeyedRow.wrap(Key.of(message.getKeys(i)), message.getRows(i).toByteArray()));
    }
    return new RowSet(
        rows,
        message.getDeletesCount() == 0
            ? RangeDeletes.NONE
            : RangeDeletes.of(Lists.transform(message.getDeletesList(), RangeDelete::of)));
  }

  /** A new write: gives every version the hash of all the rest, which must have 0 as theirs. */
  public static RowSet ofMutation(SortedMap<Key, Row> drafts, List<RangeDelete> draftDeletes) {
    Hasher64 xxh3 = Hashing.xxh3_64();
    List<KeyedRow> rows = new ArrayList<>(drafts.size());
    long hash = 0;
    for (Map.Entry<Key, Row> draft : drafts.entrySet()) {
      byte[] bytes = RowCodec.encode(draft.getValue());
      hash =
          xxh3.hashLongLongLongToLong(
              hash, xxh3.hashBytesToLong(draft.getKey().bytes()), xxh3.hashBytesToLong(bytes));
      rows.add(KeyedRow.wrap(draft.getKey(), bytes));
    }
    for (RangeDelete delete : draftDeletes) {
      hash = xxh3.hashLongLongToLong(hash, delete.hash());
    }
    for (KeyedRow row : rows) {
      RowCodec.setVersionHashes(row.bytes(), hash);
    }
    List<RangeDelete> deletes = new ArrayList<>(draftDeletes.size());
    for (RangeDelete delete : draftDeletes) {
      deletes.add(
          new RangeDelete(
              delete.span(),
              new Version(delete.version().timestamp(), hash, delete.version().stamp(), 0)));
    }
    return new RowSet(rows, RangeDeletes.of(deletes));
  }

  public Rows toMessage() {
    Rows.Builder message = Rows.newBuilder();
    for (KeyedRow row : rows) {
      message
          .addKeys(row.key().toByteString())
          .addRows(UnsafeByteOperations.unsafeWrap(row.bytes()));
    }
    for (RangeDelete delete : deletes.pieces()) {
      message.addDeletes(delete.toMessage());
    }
    return message.build();
  }

  public boolean isEmpty() {
    return rows.isEmpty() && deletes.isEmpty();
  }

  /** A key of a set that is not empty. It names the table, and a mutation's partition. */
  public Key anyKey() {
    return rows.isEmpty() ? deletes.pieces().get(0).span().from() : rows.get(0).key();
  }

  /** The token of each row, then of each delete. */
  public LongStream tokens() {
    return LongStream.concat(
        rows.stream().mapToLong(row -> row.key().token()),
        deletes.pieces().stream().mapToLong(RangeDelete::token));
  }

  public long size() {
    long size = 0;
    for (KeyedRow row : rows) {
      size += row.size();
    }
    for (RangeDelete delete : deletes.pieces()) {
      size += delete.size();
    }
    return size;
  }

  /** The hash of each row, then of each delete. */
  public long[] hashes() {
    long[] hashes = new long[rows.size() + deletes.pieces().size()];
    int at = 0;
    for (KeyedRow row : rows) {
      hashes[at++] = row.hash();
    }
    for (RangeDelete delete : deletes.pieces()) {
      hashes[at++] = delete.hash();
    }
    return hashes;
  }

  /** The order-free sum of {@link #hashes}. */
  public long digest() {
    long sum = 0;
    for (long hash : hashes()) {
      sum += hash;
    }
    return sum;
  }

  /** CRC-32C of every byte, values included. It guards rows that are copied between replicas. */
  public int checksum() {
    CRC32C crc = new CRC32C();
    for (KeyedRow row : rows) {
      crc.update(row.key().bytes());
      crc.update(row.bytes());
    }
    for (RangeDelete delete : deletes.pieces()) {
      crc.update(Longs.toByteArray(delete.hash()));
    }
    return (int) crc.getValue();
  }

  /** These rows as a copy for another replica, read when {@code marks} were known. */
  public Copy toCopy(Marks marks) {
    return Copy.newBuilder()
        .setRows(toMessage())
        .setMarks(marks.toMessage())
        .setChecksum(checksum())
        .build();
  }

  public RowSet merge(RowSet other) {
    return merge(List.of(this, other));
  }

  public static RowSet merge(List<RowSet> sets) {
    if (sets.size() == 1) {
      return sets.get(0);
    }
    List<RangeDelete> pieces = new ArrayList<>();
    TreeMap<Key, KeyedRow> byKey = new TreeMap<>();
    for (RowSet set : sets) {
      pieces.addAll(set.deletes.pieces());
      for (KeyedRow row : set.rows) {
        byKey.merge(
            row.key(),
            row,
            (a, b) ->
                Arrays.equals(a.bytes(), b.bytes())
                    ? a
                    : requireNonNull(a.with(a.row().merge(b.row()))));
      }
    }
    if (pieces.isEmpty()) {
      return new RowSet(new ArrayList<>(byKey.values()), RangeDeletes.NONE);
    }
    RangeDeletes allDeletes = RangeDeletes.of(pieces);
    List<KeyedRow> merged = new ArrayList<>(byKey.size());
    for (KeyedRow row : byKey.values()) {
      KeyedRow left = row.with(row.row().under(allDeletes.covering(row.key())));
      if (left != null) {
        merged.add(left);
      }
    }
    return new RowSet(merged, allDeletes);
  }

  /** The same changes, with every timestamp moved on. */
  public RowSet later(long micros) {
    return new RowSet(
        rows.stream().map(row -> KeyedRow.of(row.key(), row.row().later(micros))).toList(),
        RangeDeletes.of(
            Lists.transform(
                deletes.pieces(),
                delete -> new RangeDelete(delete.span(), delete.version().later(micros)))));
  }

  /** Of any cell or delete; 0 if there is none. */
  public long newestTimestamp() {
    long newest = 0;
    for (KeyedRow row : rows) {
      newest = Math.max(newest, row.row().newestTimestamp());
    }
    for (RangeDelete delete : deletes.pieces()) {
      newest = Math.max(newest, delete.version().timestamp());
    }
    return newest;
  }

  public @Nullable KeyedRow find(Key key) {
    int index = Collections.binarySearch(Lists.transform(rows, KeyedRow::key), key);
    return index < 0 ? null : rows.get(index);
  }

  public RowSet within(KeySpan span) {
    return new RowSet(
        rows.stream().filter(row -> span.contains(row.key())).toList(), deletes.within(span));
  }

  /** The rows and deletes whose hash passes {@code test}. */
  public RowSet withHashes(LongPredicate test) {
    return new RowSet(
        rows.stream().filter(row -> test.test(row.hash())).toList(),
        deletes.filter(delete -> test.test(delete.hash())));
  }

  /** The rows and deletes whose hash is not among {@code hashes}. */
  public RowSet without(long[] hashes) {
    long[] sorted = hashes.clone();
    Arrays.sort(sorted);
    return withHashes(hash -> Arrays.binarySearch(sorted, hash) < 0);
  }
}
