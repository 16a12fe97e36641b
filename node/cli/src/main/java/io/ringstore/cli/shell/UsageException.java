package io.ringstore.cli.shell;

/** Bad usage or input: exit status 2. The message names the cause and the way out. */
public class UsageException extends RuntimeException {
  private static final long serialVersionUID = 1;

  public UsageException(String message) {
    super(message);
  }

  public UsageException(String message, Throwable cause) {
    super(message, cause);
  }
}
