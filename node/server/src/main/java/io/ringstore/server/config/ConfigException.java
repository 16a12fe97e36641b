package io.ringstore.server.config;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;

/** The configuration cannot be used. The message is one line, fit to show to the operator. */
public final class ConfigException extends RuntimeException {
  private static final long serialVersionUID = 1;

  public ConfigException(String message) {
    super(CharMatcher.javaIsoControl().replaceFrom(message, '?'));
  }

  /** The operator's own text, as a message shows it. */
  static String quote(String text) {
    return '"' + Ascii.truncate(text, 80, "...") + '"';
  }
}
