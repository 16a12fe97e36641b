package io.ringstore.cli.local;

import io.grpc.Deadline;
import io.ringstore.cli.shell.CommandException;
import java.io.IOException;
import java.nio.file.Files;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** Ends nodes, all at once, and returns when they can be started again. */
final class Shutdown {
  private static final int GRACE_SECONDS = 30;
  private static final int POLL_MILLIS = 10;

  private Shutdown() {}

  /** Sends SIGTERM, then SIGKILL to any that outstay the grace. Returns the nodes that ran. */
  static List<LocalNode> stop(List<LocalNode> nodes) throws IOException, InterruptedException {
    Map<LocalNode, ProcessHandle> running = running(nodes);
    running.values().forEach(ProcessHandle::destroy);
    awaitEnd(running);
    kill(nodes);
    return List.copyOf(running.keySet());
  }

  /** Sends SIGKILL. Returns the nodes that ran. */
  static List<LocalNode> kill(List<LocalNode> nodes) throws IOException, InterruptedException {
    Map<LocalNode, ProcessHandle> running = running(nodes);
    running.values().forEach(ProcessHandle::destroyForcibly);
    awaitEnd(running);
    for (LocalNode node : nodes) {
      if (node.process().isPresent()) {
        throw new CommandException(
            node.name() + " cannot be killed; its process id is in " + node.pidFile());
      }
      Files.deleteIfExists(node.pidFile());
    }
    return List.copyOf(running.keySet());
  }

  private static Map<LocalNode, ProcessHandle> running(List<LocalNode> nodes) throws IOException {
    Map<LocalNode, ProcessHandle> running = new LinkedHashMap<>();
    for (LocalNode node : nodes) {
      node.process().ifPresent(process -> running.put(node, process));
    }
    return running;
  }

  private static void awaitEnd(Map<LocalNode, ProcessHandle> running)
      throws IOException, InterruptedException {
    Deadline deadline = Deadline.after(GRACE_SECONDS, TimeUnit.SECONDS);
    for (Map.Entry<LocalNode, ProcessHandle> entry : running.entrySet()) {
      while (!hasEnded(entry.getKey(), entry.getValue()) && !deadline.isExpired()) {
        Thread.sleep(POLL_MILLIS);
      }
    }
  }

  /**
   * Where nothing reaps orphans, as in many containers, a dead process stays "alive". It loses its
   * command line first and its sockets last.
   */
  private static boolean hasEnded(LocalNode node, ProcessHandle process) throws IOException {
    return !process.isAlive()
        || (node.process().isEmpty() && Ports.ofNode(node.port()).allMatch(Ports::isFree));
  }
}
