package io.ringstore.cli.transfer;

import io.ringstore.cli.shell.Terminal;
import java.util.Locale;

/** One line on standard error, redrawn as rows pass; nothing unless a person is watching. */
public final class Progress {
  private static final long REDRAW_NANOS = 200_000_000;
  private static final int BAR_WIDTH = 30;

  private final Terminal terminal;
  private final boolean shown;
  private final long totalBytes;
  private final long startNanos = System.nanoTime();
  private long drawnNanos = startNanos - REDRAW_NANOS;

  /** With {@code totalBytes} 0, the end is not known and there is a count but no bar. */
  public Progress(Terminal terminal, boolean shown, long totalBytes) {
    this.terminal = terminal;
    this.shown = shown && terminal.errIsInteractive();
    this.totalBytes = totalBytes;
  }

  public void update(long rows, long bytes) {
    if (!shown || System.nanoTime() - drawnNanos < REDRAW_NANOS) {
      return;
    }
    drawnNanos = System.nanoTime();
    double seconds = Math.max(1e-3, (drawnNanos - startNanos) / 1e9);
    String line = String.format(Locale.ROOT, "%s, %,.0f/s", Tally.rows(rows), rows / seconds);
    if (totalBytes > 0) {
      double done = Math.min(1, (double) bytes / totalBytes);
      int filled = (int) (done * BAR_WIDTH);
      String bar = "#".repeat(filled) + "-".repeat(BAR_WIDTH - filled);
      line = String.format(Locale.ROOT, "[%s] %3d%%  %s", bar, (int) (done * 100), line);
    }
    draw(line);
  }

  /** Erases the line, to make way for a message. */
  public void clear() {
    if (shown) {
      draw("");
    }
  }

  private void draw(String line) {
    terminal.err().print("\r\u001b[K" + line);
    terminal.err().flush();
  }
}
