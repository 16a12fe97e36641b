package io.ringstore.cli.placement;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.ringstore.cli.shell.UsageException;
import io.ringstore.model.failure.Limits;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.PushbackInputStream;
import java.io.Reader;
import java.nio.charset.CharacterCodingException;
import java.util.HexFormat;
import java.util.function.Consumer;

/**
 * Streams one key a line, as UTF-8 bytes. Lines end in LF, CRLF or CR. Byte order marks and blank
 * lines are dropped; the spaces around a key are part of it.
 */
final class KeyLines {
  private static final String ADVICE = "; save it as UTF-8 text with one key a line";

  private final String name;
  private final Consumer<byte[]> sink;
  private final StringBuilder line = new StringBuilder();
  private long lineNumber = 1;
  private boolean found;

  KeyLines(String name, Consumer<byte[]> sink) {
    this.name = name;
    this.sink = sink;
  }

  /** Throws {@link UsageException} if the input is not text, has a line too long, or has no key. */
  void read(InputStream in) throws IOException {
    Reader reader = decoding(in);
    char[] buffer = new char[1 << 16];
    char previous = 0;
    try {
      for (int count = reader.read(buffer); count >= 0; count = reader.read(buffer)) {
        for (int i = 0; i < count; i++) {
          if (buffer[i] != '\n' || previous != '\r') {
            take(buffer[i]);
          }
          previous = buffer[i];
        }
      }
    } catch (CharacterCodingException e) {
      throw new UsageException(name + " is not UTF-8" + ADVICE, e);
    }
    endLine();
    if (!found) {
      throw new UsageException(name + " has no keys; write one key a line");
    }
  }

  /** UTF-16, which Windows shells write, is known by its byte order mark. */
  private static Reader decoding(InputStream in) throws IOException {
    PushbackInputStream bytes = new PushbackInputStream(in, 2);
    byte[] start = bytes.readNBytes(2);
    bytes.unread(start);
    boolean wide = HexFormat.of().formatHex(start).matches("feff|fffe");
    return new InputStreamReader(bytes, (wide ? UTF_16 : UTF_8).newDecoder());
  }

  private void take(char next) {
    if (next == '\n' || next == '\r') {
      endLine();
    } else if (next == 0) {
      throw new UsageException(name + " has a zero byte on line " + lineNumber + ADVICE);
    } else if (next != '\ufeff' || !line.isEmpty()) {
      checkLength(line.append(next).length());
    }
  }

  private void endLine() {
    String key = line.toString();
    if (!key.isBlank()) {
      byte[] bytes = key.getBytes(UTF_8);
      checkLength(bytes.length);
      sink.accept(bytes);
      found = true;
    }
    line.setLength(0);
    lineNumber++;
  }

  private void checkLength(int length) {
    if (length > Limits.KEY_BYTES) {
      throw new UsageException(
          "line %s of %s is longer than a key may be, %s bytes"
              .formatted(lineNumber, name, Limits.KEY_BYTES));
    }
  }
}
