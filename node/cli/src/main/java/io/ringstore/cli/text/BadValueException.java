package io.ringstore.cli.text;

import io.ringstore.cli.shell.UsageException;

/** Text that does not spell exactly one value of its type. The message shows it and the way out. */
public final class BadValueException extends UsageException {
  private static final long serialVersionUID = 1;

  /** The message reads as the quoted text followed by {@code problem}: "is not a date". */
  BadValueException(String text, String problem) {
    this(ValueText.quote(text) + " " + problem);
  }

  BadValueException(String message) {
    super(message);
  }
}
