package io.ringstore.chaos;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Throwables;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code scripts/chaos}. */
@Command(
    name = "chaos",
    sortOptions = false,
    usageHelpWidth = 100,
    description = {
      "Runs five nodes with TLS, and clients on registers, sets, wide rows, counters and conditional"
          + " writes, through overlapping faults and changes of members. Then it checks all that the"
          + " clients were told, and the replicas."
    },
    footer = {
      "",
      "The exit status is 1 if a promise was broken. The history and the nodes' logs are then left",
      "under target/chaos. Nodes take JVM flags from RINGSTORE_JAVA_OPTS."
    })
public final class Chaos implements Callable<Integer> {
  private static final int TICK_MILLIS = 10_000;
  private static final int TICKS_A_MINUTE = 60_000 / TICK_MILLIS;

  @Mixin private Options options = new Options();

  private final Timetable timetable =
      new Timetable(new PrintWriter(System.out, false, StandardCharsets.UTF_8));
  private final Crew crew = new Crew();

  private Chaos() {}

  public static void main(String[] args) {
    System.exit(new CommandLine(new Chaos()).execute(args));
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    if (options.minutes < 1) {
      System.err.println("error: --minutes must be at least 1");
      return 2;
    }
    // Anywhere else, it would change the machine's own network and mounts.
    if (ProcessHandle.current().pid() != 1) {
      System.err.println("error: this needs the namespaces that scripts/chaos makes");
      return 2;
    }
    Path runs = Files.createDirectories(Options.ROOT.resolve("target/chaos"));
    Path dir = Files.createTempDirectory(runs, "seed-" + options.seed + "-");
    timetable.say("seed " + options.seed + ", in " + dir);
    Site site = new Site(dir, Map.of("RINGSTORE_JAVA_OPTS", javaOptions()));
    try {
      run(site, dir);
    } catch (AssertionError | IOException | RuntimeException e) {
      timetable.say(
          "FAILED: "
              + (e instanceof AssertionError
                  ? e.getMessage()
                  : Throwables.getStackTraceAsString(e)));
      timetable.say(
          site.ringstore("status").output() + "\n" + site.ringstore("plan show").output());
      timetable.say("the history and the logs are in " + dir);
      return 1;
    }
    site.dismantle();
    MoreFiles.deleteRecursively(dir, RecursiveDeleteOption.ALLOW_INSECURE);
    timetable.say("PASSED");
    return 0;
  }

  /** Under faults, no node lives for long enough to gain from the optimising compiler. */
  private String javaOptions() {
    return requireNonNullElse(
        System.getenv("RINGSTORE_JAVA_OPTS"), options.soak ? "" : "-XX:TieredStopAtLevel=1");
  }

  private void run(Site site, Path dir) throws IOException, InterruptedException {
    Random seeds = new Random(options.seed);
    try (Operator operator = new Operator(site, timetable, new Random(seeds.nextLong()))) {
      crew.startForGood("supervisor", site::superviseForGood);
      crew.start("founder", operator::found);
      crew.finish();
      try (Clients clients = new Clients(site, timetable, seeds, dir.resolve("history"))) {
        for (Caller caller : clients.callers()) {
          crew.start("caller" + clients.callers().indexOf(caller), () -> clients.run(caller));
        }
        if (options.soak) {
          soak(site, clients);
        } else {
          for (var kinds :
              List.of(Faults.OF_PROCESSES, Faults.OF_THE_NETWORK, Faults.OF_HARDWARE)) {
            crew.start(
                "faults", new Faults(site, timetable, new Random(seeds.nextLong()), kinds)::run);
          }
          crew.start("operator", operator::run);
          passTheTime(clients, () -> {});
        }
        crew.start("judge", () -> judge(site, operator, clients));
        crew.finish();
      }
    }
  }

  private void soak(Site site, Clients clients) throws IOException, InterruptedException {
    String load = "load --workload a --verify --in-flight 64 --seconds " + options.minutes * 60;
    crew.start(
        "load",
        () -> {
          List<String> lines = site.ringstore(load).succeeded().output().lines().toList();
          lines.subList(Math.max(0, lines.size() - 4), lines.size()).forEach(timetable::say);
        });
    Usage usage = new Usage();
    passTheTime(
        clients,
        () -> {
          // Each command is a new client, so connections come and go.
          site.ringstore("status").succeeded();
          usage.sample(site.hosts());
        });
    usage.report().forEach(timetable::say);
    usage.requireLevel();
  }

  /** Returns once the clients have stopped, no fault is left, and the last change is made. */
  private void passTheTime(Clients clients, Crew.Job everyTick)
      throws IOException, InterruptedException {
    for (int tick = 1; tick <= options.minutes * TICKS_A_MINUTE; tick++) {
      crew.watch(TICK_MILLIS);
      everyTick.run();
      if (tick % (options.soak ? TICKS_A_MINUTE : 1) == 0) {
        timetable.say("    calls: " + clients.takeOutcomes());
      }
    }
    timetable.end();
    crew.finish();
  }

  private void judge(Site site, Operator operator, Clients clients)
      throws IOException, InterruptedException {
    timetable.say("injected: " + timetable.counts());
    // A broken promise tells more than the wait for convergence that it might also fail.
    var unused = clients.check();
    clients.awaitRecovery();
    operator.awaitConvergence();
    clients.readSettled();
    clients.check().forEach(checked -> timetable.say("checked " + checked));
    timetable.say("ringstore check: " + site.ringstore("check").succeeded().output());
  }
}
