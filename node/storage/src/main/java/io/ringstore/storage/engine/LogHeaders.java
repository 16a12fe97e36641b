package io.ringstore.storage.engine;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.CRC32C;

/**
 * Finds the damage to a write-ahead log that RocksDB acts on before it looks at the checksum.
 *
 * <pre>
 * log    := blocks of 32 KiB, which no record crosses
 * record := masked CRC-32C of type and payload:4 | length:2 | type:1 | payload   (little-endian)
 * </pre>
 *
 * A type that has become one of a recycled log keeps RocksDB from ever returning. A length that has
 * come to point past the end of the file passes for a crash, and silently drops the acknowledged
 * records from there on; but a record that was really cut short has no length at which its checksum
 * holds, and a damaged one has.
 */
final class LogHeaders {
  private static final int BLOCK_BYTES = 32 << 10;
  private static final int HEADER_BYTES = 7;
  private static final int MASK_DELTA = 0xa282ead8;

  /** Later types belong to options that {@link RocksSettings} leaves off. */
  private static final int LAST_TYPE = 4;

  private LogHeaders() {}

  /**
   * Throws {@link StorageException} if a log of the database has such a header. With {@code
   * mayCut}, the caller accepts losing the end of a log, so a length does not count.
   */
  static void check(Path database, boolean mayCut) {
    if (!Files.isDirectory(database)) {
      return;
    }
    try (DirectoryStream<Path> logs = Files.newDirectoryStream(database, "[0-9]*.log")) {
      for (Path log : logs) {
        if (isDamaged(log, mayCut)) {
          throw new StorageException("a record's header is damaged in " + log, true, null);
        }
      }
    } catch (IOException e) {
      throw new StorageException("cannot read the logs in " + database + ": " + e, false, e);
    }
  }

  private static boolean isDamaged(Path log, boolean mayCut) throws IOException {
    byte[] block = new byte[BLOCK_BYTES];
    try (InputStream in = Files.newInputStream(log)) {
      for (int size; (size = in.readNBytes(block, 0, BLOCK_BYTES)) > 0; ) {
        if (hasDamagedHeader(
            ByteBuffer.wrap(block, 0, size).order(ByteOrder.LITTLE_ENDIAN), mayCut)) {
          return true;
        }
      }
    }
    return false;
  }

  private static boolean hasDamagedHeader(ByteBuffer block, boolean mayCut) {
    while (block.remaining() >= HEADER_BYTES) {
      int checksum = Integer.rotateLeft(block.getInt() - MASK_DELTA, 15);
      int checkedBytes = 1 + block.getChar();
      if (Byte.toUnsignedInt(block.get(block.position())) > LAST_TYPE) {
        return true;
      }
      if (checkedBytes > block.remaining()) {
        return !mayCut && somePrefixHas(checksum, block);
      }
      block.position(block.position() + checkedBytes);
    }
    return false;
  }

  private static boolean somePrefixHas(int checksum, ByteBuffer bytes) {
    CRC32C crc = new CRC32C();
    while (bytes.hasRemaining()) {
      crc.update(bytes.get());
      if ((int) crc.getValue() == checksum) {
        return true;
      }
    }
    return false;
  }
}
