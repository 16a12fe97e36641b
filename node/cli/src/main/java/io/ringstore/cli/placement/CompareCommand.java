package io.ringstore.cli.placement;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.ringstore.cli.shell.ExitStatus;
import io.ringstore.cli.shell.GlobalOptions;
import io.ringstore.cli.shell.Terminal;
import io.ringstore.cli.shell.UsageException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code ringstore placement compare}. */
@Command(
    name = "compare",
    description = {
      "Show how evenly keys spread, and how many move when nodes come or go.",
      "It measures modulo hashing, plain rings, Ringstore's allocator, Redis's slots and Envoy's ring."
    },
    footer = {
      "  ringstore placement compare --nodes 3 --add 1",
      "  ringstore placement compare --nodes 12 --remove 2 --keys customers.txt"
    })
final class CompareCommand implements Callable<Integer> {
  private static final int GENERATED_KEYS = 1_000_000;
  private static final int SAMPLE_KEYS = 2_000_000;

  /** New nodes times all nodes, from where the allocator needs seconds. */
  private static final int SLOW_JOINS = 2_000;

  private final GlobalOptions options;
  private final Terminal terminal;

  @Option(
      names = "--nodes",
      paramLabel = "N",
      description =
          "Nodes before the change; with --add, " + Change.MAX_NODES + " at most. Default: 3.")
  private int nodes = 3;

  @Option(
      names = "--add",
      paramLabel = "N",
      description =
          "Nodes to add, " + Change.MAX_ADDED + " at most. Default: 1, or 0 with --remove.")
  private @Nullable Integer add;

  @Option(
      names = "--remove",
      paramLabel = "N",
      description = "Nodes to remove: the last of those that were there before.")
  private @Nullable Integer remove;

  @Option(
      names = "--keys",
      paramLabel = "FILE",
      description = "One key a line; - is standard input. Default: a million generated keys.")
  private @Nullable Path file;

  CompareCommand(GlobalOptions options, Terminal terminal) {
    this.options = options;
    this.terminal = terminal;
  }

  @Override
  public Integer call() throws IOException {
    int added = add != null ? add : remove != null ? 0 : 1;
    Change change = new Change(nodes, added, remove != null ? remove : 0);
    KeySample keys = file == null ? generate() : read(file);
    if (change.added() * change.involved() > SLOW_JOINS) {
      terminal.note("Choosing tokens for " + change.added() + " new nodes; this takes a while.");
    }
    List<Outcome> outcomes =
        Scheme.all(change).stream().map(scheme -> Outcome.measure(scheme, change, keys)).toList();
    ComparisonView view = new ComparisonView(change, keys, outcomes);
    if (options.json()) {
      terminal.out().println(view.json());
    } else {
      view.print(terminal.out());
    }
    return ExitStatus.DONE;
  }

  private static KeySample generate() {
    KeySample keys = new KeySample(GENERATED_KEYS);
    for (int i = 0; i < GENERATED_KEYS; i++) {
      keys.add(("key-" + i).getBytes(UTF_8));
    }
    return keys;
  }

  private KeySample read(Path path) throws IOException {
    KeySample keys = new KeySample(SAMPLE_KEYS);
    if (path.toString().equals("-")) {
      new KeyLines("standard input", keys::add).read(terminal.in());
    } else if (Files.isDirectory(path)) {
      throw new UsageException("'" + path + "' is a directory; give a file with one key a line");
    } else {
      try (InputStream in = Files.newInputStream(path)) {
        new KeyLines(path.toString(), keys::add).read(in);
      }
    }
    return keys;
  }
}
