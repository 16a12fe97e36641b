package io.ringstore.cli.text;

import io.ringstore.cli.shell.UsageException;

/** Text that does not spell exactly one value of its type. The message shows it and the way out. */
public final class BadValueException extends UsageException {
  private static final long serialVersionUID = 1;

  private final String problem;

  /** The message reads as the quoted text followed by {@code problem}: "is not a date". */
  BadValueException(String text, String problem) {
    this(ValueText.quote(text) + " " + problem);
  }

  BadValueException(String message) {
    super(message);
    this.problem = message;
  }

  private BadValueException(BadValueException plain, String option) {
    super(plain.problem + ", or pass " + option);
    this.problem = plain.problem;
  }

  /** The same, offering a {@link Spelling} option as a second way out. */
  BadValueException orPass(String option) {
    return new BadValueException(this, option);
  }

  /** The same, for a command that has no such options. */
  BadValueException withoutOption() {
    return new BadValueException(problem);
  }
}
