package io.ringstore.server.disk;

/** The node cannot run as it is set up. The message is for the operator, and names the way out. */
public final class StartException extends RuntimeException {
  private static final long serialVersionUID = 1;

  public StartException(String message) {
    super(message);
  }

  public StartException(String message, Throwable cause) {
    super(message, cause);
  }
}
