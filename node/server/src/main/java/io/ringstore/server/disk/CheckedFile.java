package io.ringstore.server.disk;

import static java.util.Objects.requireNonNull;

import com.google.common.primitives.Bytes;
import com.google.common.primitives.Ints;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.MessageLite;
import com.google.protobuf.Parser;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * A small file that is replaced atomically and durably.
 *
 * <pre>file := protobuf message | CRC-32C of it:4   (big-endian)</pre>
 */
final class CheckedFile {
  private CheckedFile() {}

  /** Null if there is no such file. */
  static <T> @Nullable T read(Path file, Parser<T> parser) throws IOException {
    if (!Files.exists(file)) {
      return null;
    }
    byte[] bytes = Files.readAllBytes(file);
    int length = bytes.length - Integer.BYTES;
    // Four zeros would pass for an empty message, which is never written.
    if (length <= 0 || ByteBuffer.wrap(bytes).getInt(length) != checksum(bytes, length)) {
      throw damaged(file);
    }
    try {
      return parser.parseFrom(bytes, 0, length);
    } catch (InvalidProtocolBufferException e) {
      throw damaged(file);
    }
  }

  private static StartException damaged(Path file) {
    return new StartException(file + " is damaged; this node must be replaced");
  }

  static void write(Path file, MessageLite message) throws IOException {
    byte[] bytes = message.toByteArray();
    replace(file, Bytes.concat(bytes, Ints.toByteArray(checksum(bytes, bytes.length))));
  }

  static void replace(Path file, byte[] bytes) throws IOException {
    Path draft = file.resolveSibling(file.getFileName() + ".new");
    Files.write(draft, bytes);
    Sync.path(draft);
    move(draft, file);
  }

  static void move(Path from, Path to) throws IOException {
    Files.move(from, to, StandardCopyOption.ATOMIC_MOVE);
    Sync.path(requireNonNull(to.getParent()));
  }

  private static int checksum(byte[] bytes, int length) {
    CRC32C crc = new CRC32C();
    crc.update(bytes, 0, length);
    return (int) crc.getValue();
  }
}
