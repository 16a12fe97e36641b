package io.ringstore.storage;

import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Parser;
import io.ringstore.model.key.Key;
import io.ringstore.model.key.TokenRange;
import io.ringstore.storage.engine.Engine;
import io.ringstore.storage.engine.StorageException;
import java.nio.ByteBuffer;
import java.util.function.BiConsumer;

/**
 * The keys of everything in the engine. These bytes are on disk.
 *
 * <pre>
 * 'c' | table:4                                 sequence:8 of the first journal record not in 's'
 * 'd' | the rest of a range delete's end key    DeletedSpan
 * 'j' | sequence:8                              journal: what one commit added to the tallies
 * 'r' | table:4 | token:8 | ...                 a row (see Key and RowCodec)
 * 's' | table:4 | last token:8                  TallyRecord of one range
 * 't' | table:4                                 TableRecord
 * </pre>
 */
final class Records {
  static final byte CHECKPOINTS = 'c';
  static final byte DELETES = 'd';
  static final byte JOURNAL = 'j';
  static final byte TALLIES = 's';
  static final byte TABLES = 't';

  private Records() {}

  /** A row key moved into another space. */
  static byte[] in(byte space, Key key) {
    byte[] moved = key.bytes().clone();
    moved[0] = space;
    return moved;
  }

  static byte[] numbered(byte space, int number) {
    return ByteBuffer.allocate(5).put(space).putInt(number).array();
  }

  static byte[] journal(long sequence) {
    return ByteBuffer.allocate(9).put(JOURNAL).putLong(sequence).array();
  }

  static long sequenceOf(byte[] key) {
    return ByteBuffer.wrap(key).getLong(1);
  }

  static byte[] tally(int table, TokenRange range) {
    return in(TALLIES, Key.before(table, range.last()));
  }

  static long tokenOf(byte[] key) {
    return ByteBuffer.wrap(key).getLong(5) ^ Long.MIN_VALUE;
  }

  static int numberOf(byte[] key) {
    return ByteBuffer.wrap(key).getInt(1);
  }

  static void forEach(Engine.View view, byte space, BiConsumer<byte[], byte[]> action) {
    try (Engine.Cursor cursor =
        view.cursor(new byte[] {space}, new byte[] {(byte) (space + 1)}, false)) {
      while (cursor.advance()) {
        action.accept(cursor.key(), cursor.value());
      }
    }
  }

  static <T> T parse(Parser<T> parser, byte[] bytes) {
    try {
      return parser.parseFrom(bytes);
    } catch (InvalidProtocolBufferException e) {
      throw new StorageException("a stored record is malformed", true, e);
    }
  }
}
