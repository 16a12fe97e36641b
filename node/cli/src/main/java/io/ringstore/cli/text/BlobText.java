package io.ringstore.cli.text;

import com.google.protobuf.ByteString;

/** A blob as "0x" and hexadecimal digits. */
final class BlobText {
  private static final char[] DIGITS = "0123456789abcdef".toCharArray();

  private BlobText() {}

  static String format(ByteString blob) {
    char[] quoted = quoted(blob);
    return new String(quoted, 1, quoted.length - 2);
  }

  /** As a JSON string. Made directly, which spares an export a String and its escaping. */
  static char[] quoted(ByteString blob) {
    byte[] bytes = blob.toByteArray();
    char[] text = new char[2 * bytes.length + 4];
    "\"0x".getChars(0, 3, text, 0);
    for (int i = 0; i < bytes.length; i++) {
      text[2 * i + 3] = DIGITS[bytes[i] >> 4 & 0xF];
      text[2 * i + 4] = DIGITS[bytes[i] & 0xF];
    }
    text[text.length - 1] = '"';
    return text;
  }
}
