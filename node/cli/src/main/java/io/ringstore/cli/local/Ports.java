package io.ringstore.cli.local;

import io.ringstore.cli.process.Listening;
import io.ringstore.cli.shell.CommandException;
import io.ringstore.server.config.NodeConfig;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.IntStream;

/** The loopback ports of local nodes. */
public final class Ports {
  public static final String HOST = "127.0.0.1";

  // Below the range from which systems number outgoing connections, so that the port of a stopped
  // node is still free when it comes back.
  private static final int SEARCH_FROM = 23_000;
  private static final int SEARCH_SPAN = 1_600;

  /** Programs that search at once, as parallel tests do, each name one of six shares. */
  private static final int SHARE = Math.floorMod(Integer.getInteger("ringstore.portShare", 0), 6);

  /** Keeps the ports that follow from a base port inside its share. */
  private static final int MARGIN = 400;

  private static final int SEARCH_ATTEMPTS = 100;

  /** For nodes that are added later. */
  private static final int SPARE = 5;

  private Ports() {}

  static boolean isFree(int port) {
    return Listening.isPossible(HOST, port);
  }

  /** The ports that a node binds: its own, and the one for its metrics. */
  static IntStream ofNode(int port) {
    return IntStream.of(port, port + NodeConfig.HTTP_PORT_OFFSET);
  }

  /** The first of {@code count} consecutive free ports. */
  public static int findFree(int count) {
    int span = Math.min(count + SPARE, LocalSettings.MAX_NODES);
    return ThreadLocalRandom.current()
        .ints(SEARCH_ATTEMPTS, 0, SEARCH_SPAN - MARGIN)
        .map(offset -> SEARCH_FROM + SHARE * SEARCH_SPAN + offset)
        .filter(
            base ->
                IntStream.range(base, base + span).flatMap(Ports::ofNode).allMatch(Ports::isFree))
        .findFirst()
        .orElseThrow(() -> new CommandException("found no free ports; name one with --base-port"));
  }
}
