package io.ringstore.cli.backup;

import io.ringstore.cli.shell.CommandException;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Path;

/** A file of a backup cannot be used. */
final class BadBackupException extends CommandException {
  private static final long serialVersionUID = 1;

  /** {@code problem} follows the file's name, as in "is missing". */
  BadBackupException(Path file, String problem) {
    super(file + " " + problem);
  }

  static BadBackupException damaged(Path file, String why) {
    return new BadBackupException(file, "is damaged: " + why);
  }

  static BadBackupException unreadable(Path file, IOException cause) {
    return new BadBackupException(
        file,
        "cannot be read: "
            + (cause instanceof AccessDeniedException ? "permission denied" : cause.getMessage()));
  }
}
