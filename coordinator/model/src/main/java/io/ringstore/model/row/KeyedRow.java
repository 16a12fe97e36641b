package io.ringstore.model.row;

import io.ringstore.model.key.Key;
import org.jspecify.annotations.Nullable;

/**
 * A row with its key. Its bytes are decoded when first needed, so a row that passes through
 * unchanged is never encoded twice. Threads may race to decode it; the results are equal.
 */
public final class KeyedRow {
  private final Key key;
  private final byte[] bytes;
  private @Nullable Row row;

  private KeyedRow(Key key, byte[] bytes, @Nullable Row row) {
    this.key = key;
    this.bytes = bytes;
    this.row = row;
  }

  public static KeyedRow of(Key key, Row row) {
    return new KeyedRow(key, RowCodec.encode(row), row);
  }

  /** Takes over {@code bytes}, which must not change afterwards. */
  public static KeyedRow wrap(Key key, byte[] bytes) {
    return new KeyedRow(key, bytes, null);
  }

  public Key key() {
    return key;
  }

  /** The row's own array, which the caller must not change. */
  public byte[] bytes() {
    return bytes;
  }

  public Row row() {
    Row decoded = row;
    if (decoded == null) {
      decoded = RowCodec.decode(bytes);
      row = decoded;
    }
    return decoded;
  }

  /**
   * The same key with {@code changed} as its row: this instance if that is its row, null if empty.
   */
  @SuppressWarnings("ReferenceEquality") // Row's methods return the same instance for "unchanged".
  public @Nullable KeyedRow with(Row changed) {
    if (changed.isEmpty()) {
      return null;
    }
    return changed == row ? this : of(key, changed);
  }

  public long hash() {
    return RowCodec.hash(key, bytes);
  }

  public int size() {
    return key.bytes().length + bytes.length;
  }

  @Override
  public String toString() {
    return key + "=" + row();
  }
}
