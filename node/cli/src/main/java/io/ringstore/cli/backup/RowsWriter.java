package io.ringstore.cli.backup;

import static com.google.common.base.Preconditions.checkState;
import static java.nio.charset.StandardCharsets.US_ASCII;

import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import com.google.protobuf.ByteString;
import io.ringstore.v1.BackupManifest.Entry;
import io.ringstore.v1.Table;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.zip.Deflater;

/**
 * Writes one table's file. Thread-safe: callers compress side by side, and append in turn.
 *
 * <pre>
 * file  := "ringstore rows 1\n" | frame*
 * frame := block length:4 | packed length:4 | the block as a zlib stream      (big-endian)
 * </pre>
 *
 * Blocks are in no order. These bytes are in backups: changing them needs a new format version.
 */
final class RowsWriter implements Closeable {
  static final ByteString MAGIC = ByteString.copyFrom("ringstore rows 1\n", US_ASCII);
  static final int FRAME_HEADER_BYTES = 8;

  /** Deflating is slowest on what it cannot shrink, so a sample decides whether to try. */
  private static final int SAMPLE_BYTES = 16 << 10;

  private final FileChannel file;
  private final Hasher sha256 = Hashing.sha256().newHasher();
  private final Entry.Builder entry;

  /** Takes over {@code file}, which is empty. */
  RowsWriter(FileChannel file, String name, Table table) throws IOException {
    this.file = file;
    this.entry = Entry.newBuilder().setTable(table).setFile(name);
    append(MAGIC.asReadOnlyByteBuffer(), 0);
  }

  void write(ByteString block, int rows) throws IOException {
    ByteString sample = block.substring(0, Math.min(block.size(), SAMPLE_BYTES));
    boolean shrinks = frame(sample, Deflater.BEST_SPEED).remaining() < sample.size() * 0.8;
    append(frame(block, shrinks ? Deflater.BEST_SPEED : Deflater.NO_COMPRESSION), rows);
  }

  /** Syncs the file, and describes it. */
  synchronized Entry finish() throws IOException {
    file.force(true);
    return entry.setSha256(sha256.hash().toString()).build();
  }

  @Override
  public void close() throws IOException {
    file.close();
  }

  /**
   * More than any zlib makes of that many bytes. The fastest level of zlib-ng may add an eighth.
   */
  static int mostPacked(int bytes) {
    return bytes + bytes / 7 + 128;
  }

  private static ByteBuffer frame(ByteString block, int level) {
    ByteBuffer frame = ByteBuffer.allocate(FRAME_HEADER_BYTES + mostPacked(block.size()));
    Deflater deflater = new Deflater(level);
    try {
      deflater.setInput(block.asReadOnlyByteBuffer());
      deflater.finish();
      frame.position(FRAME_HEADER_BYTES);
      while (!deflater.finished()) {
        checkState(
            deflater.deflate(frame) > 0 || frame.hasRemaining(), "a block outgrew its frame");
      }
    } finally {
      deflater.end();
    }
    return frame.putInt(0, block.size()).putInt(4, frame.position() - FRAME_HEADER_BYTES).flip();
  }

  private synchronized void append(ByteBuffer bytes, int rows) throws IOException {
    entry.setRows(entry.getRows() + rows).setBytes(entry.getBytes() + bytes.remaining());
    sha256.putBytes(bytes.duplicate());
    while (bytes.hasRemaining()) {
      file.write(bytes);
    }
  }
}
