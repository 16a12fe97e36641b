package io.ringstore.cli.shell;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.util.HashMap;
import java.util.Map;

/** A command's standard streams and environment. All text is UTF-8, whatever the locale. */
public final class Terminal {
  private final InputStream in;
  private final WatchedOutput rawOut;
  private final OutputStream rawErr;
  private final PrintWriter out;
  private final PrintWriter err;
  private final Map<String, String> environment;
  private final String interactive;

  /**
   * Creates a terminal over any streams.
   *
   * @param interactive the numbers of the streams that a person is at, such as "02" for standard
   *     input and standard error
   */
  public Terminal(
      InputStream in,
      OutputStream out,
      OutputStream err,
      Map<String, String> environment,
      String interactive) {
    this.in = in;
    this.rawOut = new WatchedOutput(out);
    this.rawErr = err;
    this.out = new PrintWriter(rawOut, false, UTF_8);
    this.err = new PrintWriter(err, true, UTF_8);
    this.environment = environment;
    this.interactive = interactive;
  }

  /** This process's streams. Java cannot tell which are terminals, so the launcher says. */
  public static Terminal ofProcess() {
    return new Terminal(
        System.in,
        new FileOutputStream(FileDescriptor.out),
        new FileOutputStream(FileDescriptor.err),
        System.getenv(),
        System.getProperty("ringstore.interactive", ""));
  }

  /** The same streams with one more environment variable, for a command that runs others. */
  public Terminal with(String variable, String value) {
    Map<String, String> changed = new HashMap<>(environment);
    changed.put(variable, value);
    return new Terminal(in, rawOut(), rawErr, changed, interactive);
  }

  /** Flushes standard output and returns the exit status: done, if all of it was written. */
  public int finishOutput() {
    out.flush();
    IOException failure = rawOut.failure();
    if (failure == null) {
      return ExitStatus.DONE;
    } else if (isClosedPipe(failure)) {
      return ExitStatus.CLOSED_PIPE;
    }
    error("could not write to standard output: " + failure.getMessage());
    return ExitStatus.FAILED;
  }

  /** Java has no type for EPIPE, only the C library's words for it. */
  public static boolean isClosedPipe(IOException failure) {
    return "Broken pipe".equals(failure.getMessage());
  }

  public InputStream in() {
    return in;
  }

  /** Standard output, buffered, and flushed when the command ends. */
  public PrintWriter out() {
    return out;
  }

  /** Standard output, unbuffered, for bulk data: unlike {@link #out}, a failed write throws. */
  public OutputStream rawOut() {
    out.flush();
    return rawOut;
  }

  /** Standard error, for progress; flushed at each {@code println}. */
  public PrintWriter err() {
    return err;
  }

  public Map<String, String> environment() {
    return environment;
  }

  public boolean inIsInteractive() {
    return interactive.contains("0");
  }

  public boolean outIsInteractive() {
    return interactive.contains("1");
  }

  public boolean errIsInteractive() {
    return interactive.contains("2");
  }

  /** Prints an error as one escaped line, after whatever output came before it. */
  public void error(String message) {
    note("error: " + message);
  }

  /** Prints one escaped line on standard error, after whatever output came before it. */
  public void note(String message) {
    out.flush();
    err.println(TerminalText.escape(message));
  }
}
