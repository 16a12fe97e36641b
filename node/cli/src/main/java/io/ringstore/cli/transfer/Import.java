package io.ringstore.cli.transfer;

import io.ringstore.cli.shell.Errors;
import io.ringstore.cli.shell.ExitStatus;
import io.ringstore.cli.shell.Terminal;
import io.ringstore.cli.text.ValueParser;
import io.ringstore.v1.Failure;
import io.ringstore.v1.Value;
import java.io.IOException;
import java.util.LinkedHashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One run of an import: moves rows from a reader to a write window, and however that ends, waits
 * for the writes in flight and prints one summary.
 *
 * <p>One thread copies. Another may {@link #interrupt} it, even while it waits for input.
 */
final class Import {
  private static final int MAX_NOTES = 30;

  private final Terminal terminal;
  private final Progress progress;
  private final boolean json;
  private final WriteWindow window;
  private final Tally tally;
  private final Set<String> notes = new LinkedHashSet<>();
  private long nextLine = 1;
  private long accepted;
  private boolean ended;

  /** Monitors are not fair: this makes the copying thread give way. */
  private volatile boolean interrupted;

  Import(Terminal terminal, Progress progress, boolean json, WriteWindow window, Tally tally) {
    this.terminal = terminal;
    this.progress = progress;
    this.json = json;
    this.window = window;
    this.tally = tally;
  }

  /** Returns the exit status. A bad header throws instead, before anything is written. */
  int copy(Input input, ReadOptions options, RowWrites writes, boolean skipBadRows)
      throws IOException {
    ValueParser parser = new ValueParser(options.spelling);
    RowReader reader = RowReader.open(input, writes.table(), options, parser, this::note);
    boolean complete = false;
    BadRowException stop = null;
    try {
      while (!complete && stop == null && !interrupted) {
        try {
          @Nullable Value[] row = reader.next();
          complete = row == null;
          if (row != null && !accept(writes.of(reader.line(), row), input.bytesRead())) {
            break;
          }
        } catch (BadRowException bad) {
          if (skipBadRows && bad.skippable()) {
            skip(bad);
          } else {
            stop = bad;
          }
        }
      }
    } finally {
      parser.notes().forEach(this::note);
      end(complete, stop);
    }
    Failure failure = tally.failure();
    if (failure != null) {
      return Errors.statusOf(failure);
    }
    if (stop != null || tally.skipped() > 0) {
      return ExitStatus.USAGE;
    }
    return complete ? ExitStatus.DONE : ExitStatus.FAILED;
  }

  /** Ends the import early, as on Ctrl-C, and returns once the summary is printed. */
  void interrupt() {
    interrupted = true;
    end(false, null);
  }

  private synchronized void note(String note) {
    if (notes.size() < MAX_NOTES) {
      notes.add(note);
    }
  }

  /** Returns whether to go on. */
  private synchronized boolean accept(RowWrite row, long bytesRead) {
    if (ended) {
      return false;
    }
    window.add(row);
    nextLine = row.line() + 1;
    // Reading runs ahead of the acknowledgements, which are what the bar should show.
    progress.update(tally.written(), (long) ((double) bytesRead * tally.written() / ++accepted));
    return tally.failure() == null;
  }

  private synchronized void skip(BadRowException bad) {
    if (!ended) {
      progress.clear();
      terminal.error(String.valueOf(bad.getMessage()));
      tally.skip();
      nextLine = bad.line() + 1;
    }
  }

  private synchronized void end(boolean complete, @Nullable BadRowException stop) {
    if (ended) {
      return;
    }
    ended = true;
    window.finish();
    progress.clear();
    notes.forEach(note -> terminal.note("note: " + note));
    Failure failure = tally.failure();
    if (failure != null) {
      terminal.error(failure.getMessage());
    }
    if (stop != null) {
      terminal.error(String.valueOf(stop.getMessage()));
    }
    if (!complete) {
      tally.stopAt(stop == null ? nextLine : stop.line());
    }
    if (json) {
      terminal.out().println(tally.json());
    } else {
      tally.sentences().forEach(terminal.out()::println);
    }
    terminal.out().flush();
  }
}
