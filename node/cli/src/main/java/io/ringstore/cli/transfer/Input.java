package io.ringstore.cli.transfer;

import com.google.common.io.CountingInputStream;
import io.ringstore.cli.shell.UsageException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.PushbackReader;
import java.io.Reader;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.CodingErrorAction;
import java.util.regex.Pattern;

/** A file or standard input as text, with a view of its start. The caller closes the stream. */
final class Input {
  /** Holds a header with the most columns of the longest names, and a title above it. */
  private static final int HEAD_CHARS = 256 << 10;

  /**
   * Stands for bytes that are not in the encoding. A decoder that threw instead would do so a
   * buffer ahead of the parser, and the error could not name its line. Valid input never decodes to
   * a surrogate that stands alone.
   */
  private static final char UNDECODABLE = '\udffe';

  private static final Pattern JSON_START = Pattern.compile("\\s*(\\[\\s*)?\\{\\s*\"");
  private static final Pattern JSON_NAME = Pattern.compile("(?i)\\.(jsonl|ndjson|json)$");
  private static final Pattern CSV_NAME = Pattern.compile("(?i)\\.[ct]sv$");

  private final String name;
  private final Charset encoding;
  private final CountingInputStream bytes;
  private final PushbackReader reader;
  private final String head;

  Input(String name, InputStream stream, Charset encoding) throws IOException {
    this.name = name;
    this.encoding = encoding;
    bytes = new CountingInputStream(stream);
    reader =
        new PushbackReader(
            new InputStreamReader(
                bytes,
                encoding
                    .newDecoder()
                    .onMalformedInput(CodingErrorAction.REPLACE)
                    .onUnmappableCharacter(CodingErrorAction.REPLACE)
                    .replaceWith(String.valueOf(UNDECODABLE))),
            HEAD_CHARS);
    CharBuffer start = CharBuffer.allocate(HEAD_CHARS);
    for (int count = 0; count >= 0 && start.hasRemaining(); ) {
      count = reader.read(start);
    }
    String text = start.flip().toString();
    head = text.startsWith("\ufeff") ? text.substring(1) : text;
    reader.unread(head.toCharArray());
  }

  /** All of the text, without a byte order mark. */
  Reader reader() {
    return reader;
  }

  /** The start of the text, which may end inside a line. */
  String head() {
    return head;
  }

  long bytesRead() {
    return bytes.getCount();
  }

  /** Content comes before the name, since `export > rows.csv` writes JSON Lines. */
  Format apparentFormat() {
    if (JSON_START.matcher(head).lookingAt() || JSON_NAME.matcher(name).find()) {
      return Format.JSONL;
    }
    // An empty table exports as no bytes at all; a CSV file would have a header.
    return head.isBlank() && !CSV_NAME.matcher(name).find() ? Format.JSONL : Format.CSV;
  }

  /** Throws if a piece of this input's text stands for bytes that could not be decoded. */
  void requireDecoded(String text) {
    if (text.indexOf(UNDECODABLE) >= 0 && text.codePoints().anyMatch(c -> c == UNDECODABLE)) {
      throw new UsageException(
          "the bytes are not "
              + encoding
              + " text; name the encoding with --encoding, such as windows-1252 or utf-16"
              + " (unpack an archive, and save a workbook as CSV)");
    }
  }
}
