package io.ringstore.cli.backup;

import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import com.google.protobuf.ByteString;
import com.google.protobuf.UnsafeByteOperations;
import io.ringstore.model.backup.RowBlock;
import io.ringstore.v1.BackupManifest.Entry;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.zip.DataFormatException;
import java.util.zip.Inflater;
import org.jspecify.annotations.Nullable;

/**
 * Reads what {@link RowsWriter} wrote, and believes none of it. Thread-safe: callers read in turn,
 * and inflate side by side. Every fault is a {@link BadBackupException}.
 */
final class RowsReader {
  /** Deflate cannot shrink anything further. */
  private static final int BEST_RATIO = 1_032;

  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Frame(int blockBytes, byte[] packed) {}

  private final Path file;
  private final InputStream in;
  private final Entry entry;
  private final Hasher sha256 = Hashing.sha256().newHasher();
  private long left;

  /** {@code file} is only for messages. */
  RowsReader(Path file, InputStream in, Entry entry) {
    this.file = file;
    this.in = in;
    this.entry = entry;
    left = entry.getBytes();
    require(
        RowsWriter.MAGIC.equals(ByteString.copyFrom(read(RowsWriter.MAGIC.size()))),
        "it is no file of rows");
  }

  /** Null at the end. No block is to be trusted until {@link #checkSum} has passed. */
  @Nullable ByteString next() {
    Frame frame = nextFrame();
    return frame == null ? null : inflate(frame);
  }

  /** Once, after the last block. */
  synchronized void checkSum() {
    require(
        sha256.hash().toString().equals(entry.getSha256()),
        "its checksum differs from the manifest's");
  }

  private synchronized @Nullable Frame nextFrame() {
    if (left == 0) {
      return null;
    }
    ByteBuffer header = ByteBuffer.wrap(read(RowsWriter.FRAME_HEADER_BYTES));
    int block = header.getInt();
    int packed = header.getInt();
    require(
        block > 0
            && block <= Math.min(RowBlock.MOST_BYTES, (long) BEST_RATIO * packed)
            && packed <= RowsWriter.mostPacked(block),
        "a block has an impossible length");
    return new Frame(block, read(packed));
  }

  private ByteString inflate(Frame frame) {
    // With a byte to spare, one call either reaches the stream's end or shows it to be too long.
    byte[] block = new byte[frame.blockBytes + 1];
    Inflater inflater = new Inflater();
    try {
      inflater.setInput(frame.packed);
      require(
          inflater.inflate(block) == frame.blockBytes
              && inflater.finished()
              && inflater.getRemaining() == 0,
          "a block has the wrong length");
    } catch (DataFormatException e) {
      throw BadBackupException.damaged(file, "a block cannot be unpacked: " + e.getMessage());
    } finally {
      inflater.end();
    }
    return UnsafeByteOperations.unsafeWrap(block, 0, frame.blockBytes);
  }

  private byte[] read(int count) {
    require(count <= left, "it is cut short");
    byte[] bytes = new byte[count];
    try {
      require(in.readNBytes(bytes, 0, count) == count, "it is cut short");
    } catch (IOException e) {
      throw BadBackupException.unreadable(file, e);
    }
    left -= count;
    sha256.putBytes(bytes);
    return bytes;
  }

  private void require(boolean holds, String otherwise) {
    if (!holds) {
      throw BadBackupException.damaged(file, otherwise);
    }
  }
}
