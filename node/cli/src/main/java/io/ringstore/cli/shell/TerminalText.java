package io.ringstore.cli.shell;

import java.util.HexFormat;

/** Makes users' text safe to print: it can neither steer a terminal nor forge a line. */
public final class TerminalText {
  private TerminalText() {}

  /** Spells out control characters, line separators and the marks that reorder text. */
  public static String escape(String text) {
    StringBuilder safe = new StringBuilder(text.length());
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      switch (c) {
        case '\n' -> safe.append("\\n");
        case '\r' -> safe.append("\\r");
        case '\t' -> safe.append("\\t");
        default -> {
          if (steers(c)) {
            safe.append("\\u").append(HexFormat.of().toHexDigits(c));
          } else {
            safe.append(c);
          }
        }
      }
    }
    return safe.toString();
  }

  private static boolean steers(char c) {
    return Character.isISOControl(c)
        || (c >= 0x2028 && c <= 0x202E)
        || (c >= 0x2066 && c <= 0x2069);
  }
}
