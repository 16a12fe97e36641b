package io.ringstore.model.schema;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.Iterables;
import com.google.protobuf.ByteString;
import com.google.protobuf.UnsafeByteOperations;
import io.ringstore.model.failure.Failures;
import io.ringstore.model.failure.Limits;
import io.ringstore.model.failure.Refusal;
import io.ringstore.model.key.Key;
import io.ringstore.model.value.SortableBytes;
import io.ringstore.model.value.StoredForms;
import io.ringstore.ring.Murmur3;
import io.ringstore.ring.RedisSlots;
import io.ringstore.v1.Partitioner;
import io.ringstore.v1.Reason;
import io.ringstore.v1.Value;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Collectors;

/**
 * Turns one table's typed keys into {@link Key}s and back. Bad values get a {@link Refusal}, and
 * bytes that are no key an IllegalArgumentException.
 *
 * <pre>
 * partition key  := (length | stored form)*      length := 1 byte below 80, else 80 and 2 bytes
 * clustering key := sortable form*
 * register       := 90 | partition key           each after the header of the partition's keys
 * receipt        := register | request id
 * </pre>
 *
 * The lengths keep ("ab","c") apart from ("a","bc"). These bytes are on disk: changing them needs a
 * new format version.
 */
public final class KeyCodec {
  private static final int LONG_PART = 0x80;

  private final int table;
  private final boolean bySlot;
  private final List<ColumnSchema> partitionKey;
  private final List<ColumnSchema> clusteringKey;

  KeyCodec(
      int table,
      Partitioner partitioner,
      List<ColumnSchema> partitionKey,
      List<ColumnSchema> clusteringKey) {
    this.table = table;
    this.bySlot = partitioner == Partitioner.REDIS_SLOTS;
    this.partitionKey = partitionKey;
    this.clusteringKey = clusteringKey;
  }

  /** The prefix of all keys of a partition. */
  public Key partition(List<Value> values) {
    if (values.size() != partitionKey.size()) {
      throw wrongCount("partition", partitionKey, values.size());
    }
    ByteString[] parts = new ByteString[values.size()];
    for (int i = 0; i < parts.length; i++) {
      parts[i] = stored(partitionKey.get(i), values.get(i));
    }
    return ofStoredParts(parts);
  }

  /**
   * Reads a partition key that has no header from {@code in}, checks it, and gives it its token.
   */
  public Key readPartition(ByteBuffer in) {
    ByteString[] parts = new ByteString[partitionKey.size()];
    for (int i = 0; i < parts.length; i++) {
      parts[i] = ByteString.copyFrom(in, partLength(in));
      StoredForms.check(partitionKey.get(i).keyType(), parts[i]);
    }
    return ofStoredParts(parts);
  }

  @SuppressWarnings("ByteBufferBackingArray") // Key.header allocates the buffer.
  private Key ofStoredParts(ByteString[] parts) {
    int size = 0;
    int lengths = 0;
    for (ByteString part : parts) {
      size += part.size();
      lengths += part.size() < LONG_PART ? 1 : 3;
    }
    Limits.check("the partition key", size, Limits.KEY_BYTES, "bytes");
    if (size == 0 && parts.length == 1) {
      throw new Refusal(
          Reason.INVALID_KEY,
          "partition key column %s cannot be empty",
          partitionKey.get(0).name());
    }
    byte[] hashed = hashedForm(parts, size);
    long token = bySlot ? RedisSlots.token(RedisSlots.slot(hashed)) : Murmur3.token(hashed);
    ByteBuffer key = Key.header(table, token, size + lengths);
    for (ByteString part : parts) {
      if (part.size() < LONG_PART) {
        key.put((byte) part.size());
      } else {
        key.put((byte) LONG_PART).putShort((short) part.size());
      }
      part.copyTo(key);
    }
    return Key.wrap(key.array());
  }

  /**
   * The key of a partition's Paxos state. No delete of the partition covers it, or its receipts.
   */
  @SuppressWarnings("ByteBufferBackingArray") // Key.header allocates the buffer.
  public Key register(Key partition) {
    int length = partition.bytes().length - Key.HEADER_BYTES;
    return Key.wrap(
        Key.header(table, partition.token(), 1 + length)
            .put(Key.NOTES)
            .put(partition.bytes(), Key.HEADER_BYTES, length)
            .array());
  }

  public boolean isRegister(Key key) {
    return key.holdsNotes()
        && decodePartition(key, new Value[partitionKey.size()]) == key.bytes().length;
  }

  /** The key of one row. */
  public Key row(Key partition, List<Value> values) {
    if (values.size() != clusteringKey.size()) {
      throw wrongCount("clustering", clusteringKey, values.size());
    }
    return extend(partition, 0, values);
  }

  /** Appends values of the clustering columns from index {@code first} on to {@code prefix}. */
  public Key extend(Key prefix, int first, List<Value> values) {
    if (first + values.size() > clusteringKey.size()) {
      throw wrongCount("clustering", clusteringKey, first + values.size());
    }
    Key key = prefix;
    int size = 0;
    for (int i = 0; i < values.size(); i++) {
      ColumnSchema column = clusteringKey.get(first + i);
      ByteString stored = stored(column, values.get(i));
      size += stored.size();
      Limits.check("the clustering key", size, Limits.KEY_BYTES, "bytes");
      key = key.append(SortableBytes.encode(column.keyType(), stored, column.descending()));
    }
    return key;
  }

  /** Puts a key's partition values at the start of {@code values}; returns the prefix's length. */
  public int decodePartition(Key key, Value[] values) {
    ByteBuffer in =
        ByteBuffer.wrap(key.bytes()).position(Key.HEADER_BYTES + (key.holdsNotes() ? 1 : 0));
    for (ColumnSchema column : partitionKey) {
      int length = partLength(in);
      values[column.position()] =
          column
              .keyType()
              .decode(UnsafeByteOperations.unsafeWrap(key.bytes(), in.position(), length));
      in.position(in.position() + length);
    }
    return in.position();
  }

  private static int partLength(ByteBuffer in) {
    checkArgument(in.hasRemaining(), "malformed key");
    int length = in.get() & 0xFF;
    if (length >= LONG_PART) {
      checkArgument(length == LONG_PART && in.remaining() >= Short.BYTES, "malformed key");
      length = in.getShort() & 0xFFFF;
    }
    checkArgument(length <= in.remaining(), "malformed key");
    return length;
  }

  /** A key's partition for a message, such as {@code customer='ann'}. */
  public String describePartition(Key key) {
    Value[] values = new Value[partitionKey.size()];
    decodePartition(key, values);
    return partitionKey.stream()
        .map(column -> column.name() + "=" + Failures.quote(plainText(values[column.position()])))
        .collect(Collectors.joining(" "));
  }

  private static String plainText(Value value) {
    return switch (value.getKindCase()) {
      case BLOB_VALUE -> "0x" + HexFormat.of().formatHex(value.getBlobValue().toByteArray());
      case TIMESTAMP_VALUE ->
          Instant.ofEpochSecond(
                  value.getTimestampValue().getSeconds(), value.getTimestampValue().getNanos())
              .toString();
      default -> Iterables.getOnlyElement(value.getAllFields().values()).toString();
    };
  }

  /** Puts the clustering values that start at {@code offset} in their positions. */
  public void decodeClustering(Key key, int offset, Value[] values) {
    ByteBuffer in = ByteBuffer.wrap(key.bytes()).position(offset);
    for (int i = 0; i < clusteringKey.size(); i++) {
      ColumnSchema column = clusteringKey.get(i);
      values[column.position()] =
          column.keyType().decode(SortableBytes.decode(column.keyType(), in, column.descending()));
    }
    checkArgument(!in.hasRemaining(), "malformed key");
  }

  /** Cassandra's serialized key: a single part as it is; several as (length:2 | part | 0)*. */
  private byte[] hashedForm(ByteString[] parts, int size) {
    if (parts.length == 1) {
      return partitionKey.get(0).keyType().hashedForm(parts[0]).toByteArray();
    }
    ByteBuffer form = ByteBuffer.allocate(size + 3 * parts.length);
    for (int i = 0; i < parts.length; i++) {
      partitionKey
          .get(i)
          .keyType()
          .hashedForm(parts[i])
          .copyTo(form.putShort((short) parts[i].size()));
      form.put((byte) 0);
    }
    return form.array();
  }

  private static ByteString stored(ColumnSchema column, Value value) {
    if (value.hasNullValue()) {
      throw new Refusal(Reason.INVALID_KEY, "key column %s cannot be null", column.name());
    }
    try {
      return column.keyType().encode(value);
    } catch (Refusal refusal) {
      throw refusal.at("column " + column.name());
    }
  }

  private static Refusal wrongCount(String which, List<ColumnSchema> columns, int given) {
    return new Refusal(
        Reason.INVALID_KEY,
        "the %s key is (%s), but the request has %d value%s for it",
        which,
        columns.stream().map(ColumnSchema::name).collect(Collectors.joining(", ")),
        given,
        given == 1 ? "" : "s");
  }
}
