package io.ringstore.cli.transfer;

import io.ringstore.cli.shell.UsageException;
import org.jspecify.annotations.Nullable;

/** A row of the input that cannot be imported. The message starts with where it is. */
final class BadRowException extends UsageException {
  private static final long serialVersionUID = 1;

  private final long line;
  private final boolean skippable;

  private BadRowException(long line, @Nullable String column, String problem, boolean skippable) {
    super("line " + line + (column == null ? "" : ", column " + column) + ": " + problem);
    this.line = line;
    this.skippable = skippable;
  }

  /** A fault within one row: the rows after it can still be read. */
  static BadRowException inRow(long line, @Nullable String column, @Nullable String problem) {
    return new BadRowException(line, column, String.valueOf(problem), true);
  }

  /** A fault after which it is not known where the next row starts. */
  static BadRowException inSyntax(long line, @Nullable String column, @Nullable String problem) {
    return new BadRowException(line, column, String.valueOf(problem), false);
  }

  long line() {
    return line;
  }

  boolean skippable() {
    return skippable;
  }
}
