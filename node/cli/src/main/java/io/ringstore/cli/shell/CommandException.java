package io.ringstore.cli.shell;

/** A sound command that failed: exit status 1. The message names the cause and the way out. */
public class CommandException extends RuntimeException {
  private static final long serialVersionUID = 1;

  public CommandException(String message) {
    super(message);
  }

  public CommandException(String message, Throwable cause) {
    super(message, cause);
  }
}
