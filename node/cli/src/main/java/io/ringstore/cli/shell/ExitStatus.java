package io.ringstore.cli.shell;

/** The exit statuses that scripts rely on. */
public final class ExitStatus {
  public static final int DONE = 0;

  /** The command failed, or found the cluster unhealthy. */
  public static final int FAILED = 1;

  /** Bad usage or input: running it again unchanged cannot work. */
  public static final int USAGE = 2;

  public static final int NO_SUCH_ROW = 3;
  public static final int CONDITION_NOT_MET = 3;

  /** The token is missing, wrong or too weak, or the node is not trusted. */
  public static final int NOT_ALLOWED = 4;

  /** The output's reader has had enough, as {@code head} does; what SIGPIPE would give. */
  public static final int CLOSED_PIPE = 141;

  private ExitStatus() {}
}
