package io.ringstore.cli;

import com.google.common.base.Splitter;
import io.ringstore.cli.local.Ports;
import io.ringstore.cli.shell.CommandException;
import io.ringstore.cli.shell.ExitStatus;
import io.ringstore.cli.shell.GivenCredentials;
import io.ringstore.cli.shell.Terminal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import picocli.CommandLine.Command;

/**
 * {@code ringstore demo}: a tour made of real commands. The launcher also runs it after a build, to
 * learn which classes belong in the archive that speeds up every start.
 */
@Command(
    name = "demo",
    description = {
      "Start 3 nodes, write, kill one, read, show the ring and clean up.",
      "It uses a temporary directory and free ports, and touches no other cluster."
    })
final class DemoCommand implements Callable<Integer> {
  private static final String ORDERS =
      """
      customer,placed,total,note
      ann,2027-01-04T10:00:00Z,9.5,tea
      ann,2027-01-05T16:30:00Z,24.0,"teapot, blue"
      bob,2027-01-04T11:15:00Z,3.25,coffee
      cho,2027-01-06T08:05:00Z,12.0,cocoa
      """;

  private final Terminal terminal;

  DemoCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() throws IOException {
    int port = Ports.findFree(3);
    List<String> hosts =
        IntStream.range(port, port + 3).mapToObj(each -> Ports.HOST + ":" + each).toList();
    Tour tour =
        new Tour(
            GivenCredentials.without(terminal).with("RINGSTORE_HOST", String.join(",", hosts)));

    Runtime.getRuntime().addShutdownHook(new Thread(tour::cleanUp));
    try {
      show(tour, port);
    } finally {
      tour.cleanUp();
    }
    terminal.out().println();
    terminal
        .out()
        .println("No write was lost. For a cluster that stays, run `ringstore local up`.");
    return ExitStatus.DONE;
  }

  private static void show(Tour tour, int port) throws IOException {
    tour.say("Start three nodes, each a process of its own.");
    tour.local("up --base-port " + port);

    tour.say("Make a table that keeps three copies of each row, and fill it.");
    tour.run("keyspace create shop --rf 3");
    tour.run(
        "table create shop.orders --partition-key customer:text"
            + " --clustering-key placed:timestamp:desc --column total:double --column note:text");
    Files.writeString(tour.file, ORDERS);
    tour.run("import shop.orders", tour.file.toString());
    tour.run("locate shop.orders customer=ann");

    tour.say("Crash a node. Two of three replicas are a quorum, so writes and reads go on.");
    tour.local("kill node2");
    tour.run("put shop.orders customer=ann placed=2027-01-07T09:00:00Z total=5 note=honey");
    tour.run("query shop.orders customer=ann");
    tour.expect(ExitStatus.FAILED, "status");

    tour.say("Bring it back. All three replicas now agree on the row that it missed.");
    tour.local("start node2");
    tour.run("get shop.orders customer=ann placed=2027-01-07T09:00:00Z --consistency all");
    tour.run("export shop.orders");
    tour.run("status --keyspace shop");
  }

  /** Shows and runs commands, one at a time, so that Ctrl-C cleans up between two of them. */
  private static final class Tour {
    private final Terminal terminal;
    private final Path dir = Files.createTempDirectory("ringstore-demo");
    private final Path file = dir.resolve("orders.csv");
    private boolean over;

    Tour(Terminal terminal) throws IOException {
      this.terminal = terminal;
    }

    void say(String text) {
      terminal.out().println();
      terminal.out().println("# " + text);
    }

    void local(String words) {
      run("local " + words, "--dir", dir.toString());
    }

    void run(String words, String... more) {
      expect(ExitStatus.DONE, words, more);
    }

    synchronized void expect(int expected, String words, String... more) {
      if (over) {
        throw new CommandException("the demo was interrupted");
      }
      List<String> args = new ArrayList<>(Splitter.on(' ').splitToList(words));
      args.addAll(List.of(more));
      terminal.out().println("$ ringstore " + String.join(" ", args));
      terminal.out().flush();
      int status = Main.run(terminal, args.toArray(String[]::new));
      if (status != expected) {
        throw new CommandException("the demo stopped: `" + words + "` ended with status " + status);
      }
    }

    synchronized void cleanUp() {
      if (over) {
        return;
      }
      try {
        say("Clean up.");
        local("destroy --yes");
        Files.deleteIfExists(file);
        Files.delete(dir);
      } catch (IOException e) {
        terminal.error("could not remove " + dir);
      } finally {
        over = true;
      }
    }
  }
}
