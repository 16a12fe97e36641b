package io.ringstore.chaos;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import io.ringstore.client.wire.Sockets;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A machine with one node, which it restarts as a service manager would. Thread-safe. */
final class Host {
  private static final Duration LONGEST_START = Duration.ofSeconds(30);

  final int number;
  final Hardware hardware;
  private final Path dir;
  private final ProcessBuilder command;
  private @Nullable Process process;
  private long startNanos;

  /** How many faults keep the node down. */
  private int holds;

  /** How many reasons the node has to end by itself, and whether its process has had any. */
  private int excuses;

  private boolean excused;
  private long excusedNanos;

  Host(int number, Path dir, Map<String, String> settings, Map<String, String> environment)
      throws IOException, InterruptedException {
    this.number = number;
    this.dir = Files.createDirectory(dir);
    hardware = new Hardware(dir);
    Path namespace = dir.resolve("network");
    Network.attach(number, namespace);
    List<String> words = new ArrayList<>(List.of("nsenter", "--net=" + namespace));
    words.addAll(List.of(Options.ROOT.resolve("scripts/ringstore").toString(), "node", "start"));
    words.addAll(List.of("--set", "name=" + this, "--set", "listen=" + addressOf(number)));
    words.addAll(List.of("--set", "data_dir=" + hardware.dataDir()));
    settings.forEach((key, value) -> words.addAll(List.of("--set", key + "=" + value)));
    command =
        new ProcessBuilder(words)
            .redirectOutput(Redirect.appendTo(log().toFile()))
            .redirectErrorStream(true);
    command.environment().keySet().removeIf(name -> name.startsWith("RINGSTORE_"));
    command.environment().putAll(environment);
    command.environment().putAll(hardware.environment());
  }

  static String nameOf(int number) {
    return "node" + number;
  }

  static String addressOf(int number) {
    return Network.ipOf(number) + ":" + Sockets.DEFAULT_PORT;
  }

  /** Starts the node if it should run and does not. Throws if it has ended for no good reason. */
  synchronized void supervise() throws IOException {
    if (process != null && !process.isAlive()) {
      if (!excused) {
        throw new AssertionError(
            "%s ended by itself, with status %d; see %s"
                .formatted(this, process.exitValue(), log()));
      }
      process = null;
    }
    if (excuses == 0 && System.nanoTime() - excusedNanos > LONGEST_START.toNanos()) {
      excused = false;
    }
    if (process == null && holds == 0) {
      excused = excuses > 0;
      process = command.start();
      startNanos = System.nanoTime();
    }
  }

  synchronized long pid() {
    return process == null ? 0 : process.pid();
  }

  /** Sends kill -9, and keeps the node down. */
  synchronized Undo kill() throws InterruptedException {
    holds++;
    if (process != null && (process.isAlive() || excused)) {
      process.destroyForcibly().waitFor();
      process = null;
    }
    return () -> {
      synchronized (this) {
        holds--;
      }
    };
  }

  synchronized Undo cutPower() throws IOException, InterruptedException {
    Undo restore = kill();
    hardware.loseUnsyncedLog();
    return restore;
  }

  synchronized Undo freeze() throws InterruptedException, IOException {
    Process frozen = process;
    signal(frozen, "STOP");
    return () -> signal(frozen, "CONT");
  }

  /** Lets the node end by itself, as it may when it cannot use its disk, or has left. */
  synchronized Undo excuse() {
    excused = true;
    return excuseLaterStarts();
  }

  /** The same, but not for a node that has run for long enough to have finished starting. */
  synchronized Undo excuseLaterStarts() {
    excuses++;
    excused |= System.nanoTime() - startNanos < LONGEST_START.toNanos();
    return () -> {
      synchronized (this) {
        excuses--;
        excusedNanos = System.nanoTime();
      }
    };
  }

  /** Destroys the node's rows, but not its identity. */
  synchronized void loseRows() throws IOException, InterruptedException {
    Undo restart = kill();
    delete(hardware.dataDir().resolve("rows"));
    restart.run();
  }

  /** Ends the node for good, and its data with it. */
  synchronized void destroy() throws IOException, InterruptedException {
    var unused = kill();
    delete(hardware.dataDir());
  }

  /** Leaves only plain files in its directory. No fault may be under way. */
  void dismantle() throws IOException, InterruptedException {
    destroy();
    Programs.run(
        "umount %s %s", dir.resolve("network"), hardware.dataDir().resolve("..").normalize());
  }

  private synchronized void signal(@Nullable Process target, String signal)
      throws IOException, InterruptedException {
    try {
      if (target != null) {
        Programs.run("sh -c %s", "kill -" + signal + " " + target.pid());
      }
    } catch (IOException e) {
      if (target != null && target.isAlive()) {
        throw e;
      }
    }
  }

  private static void delete(Path dir) throws IOException {
    if (Files.exists(dir)) {
      MoreFiles.deleteRecursively(dir, RecursiveDeleteOption.ALLOW_INSECURE);
    }
  }

  private Path log() {
    return dir.resolve("log");
  }

  @Override
  public String toString() {
    return nameOf(number);
  }
}
