package io.ringstore.cli.join;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Stopwatch;
import io.ringstore.cli.process.NodeProcess;
import io.ringstore.cli.shell.CommandException;
import io.ringstore.cli.topology.PlanWatch;
import io.ringstore.client.RingstoreClient;
import io.ringstore.server.disk.StoredNode;
import io.ringstore.v1.ClusterStatus;
import io.ringstore.v1.GetStatusRequest;
import io.ringstore.v1.Member;
import io.ringstore.v1.MemberState;
import io.ringstore.v1.NodeStatus;
import io.ringstore.v1.PlanStatus;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Reached when every newcomer is up and normal. It gives up on one that ends or is removed. */
final class Arrivals implements PlanWatch.Goal {
  /** For a node to start and be taken in. Its copy may then take any time. */
  private static final Duration PATIENCE = Duration.ofMinutes(2);

  private final RingstoreClient client;
  private final List<Newcomer> newcomers;
  private final boolean mustBeNormal;
  private final Stopwatch clock = Stopwatch.createStarted();

  /**
   * A newcomer is known by its id, since the node that it replaces may have its name and address.
   */
  private final Map<Newcomer, String> ids = new HashMap<>();

  private final Map<Newcomer, NodeStatus> entries = new HashMap<>();
  private ClusterStatus cluster = ClusterStatus.getDefaultInstance();

  Arrivals(RingstoreClient client, List<Newcomer> newcomers, boolean mustBeNormal) {
    this.client = client;
    this.newcomers = newcomers;
    this.mustBeNormal = mustBeNormal;
  }

  /** In the order of the newcomers, once the goal is reached. */
  List<NodeStatus> entries() {
    return newcomers.stream().map(newcomer -> requireNonNull(entries.get(newcomer))).toList();
  }

  @Override
  public boolean isReached(PlanStatus plans) throws IOException {
    if (plans.getEpoch() > cluster.getEpoch()
        || entries.values().stream().anyMatch(entry -> isFarEnough(entry) && !entry.getUp())) {
      ClusterStatus next = client.admin().getStatus(GetStatusRequest.getDefaultInstance());
      cluster = next.getEpoch() >= cluster.getEpoch() ? next : cluster;
    }
    boolean reached = true;
    for (Newcomer newcomer : newcomers) {
      reached &= hasArrived(newcomer);
    }
    return reached;
  }

  private boolean hasArrived(Newcomer newcomer) throws IOException {
    if (ids.getOrDefault(newcomer, "").isEmpty()) {
      ids.put(newcomer, StoredNode.read(newcomer.dataDir()).id());
    }
    NodeStatus entry =
        cluster.getNodesList().stream()
            .filter(node -> node.getMember().getId().equals(ids.get(newcomer)))
            .findFirst()
            .orElse(null);
    if (entry != null) {
      entries.put(newcomer, entry);
    } else if (entries.containsKey(newcomer)) {
      throw new CommandException(
          "the join of %s was cancelled; empty %s before trying again"
              .formatted(newcomer.name(), newcomer.dataDir()));
    }
    if (entry != null && isFarEnough(entry) && entry.getUp()) {
      return true;
    }
    NodeProcess process = newcomer.process();
    if (process != null) {
      process.requireAlive(
          entry == null
              ? "while starting"
              : "while joining (start it again to resume, or run `ringstore plan cancel`)");
    }
    boolean overdue =
        clock.elapsed().compareTo(PATIENCE) > 0
            && (entry == null || (!entry.getUp() && isFarEnough(entry)));
    if (overdue) {
      throw new CommandException(
          "%s runs, but the cluster has not reached it within %d s%s"
              .formatted(
                  newcomer.name(),
                  PATIENCE.toSeconds(),
                  process == null ? "" : ": " + process.lastWords()));
    }
    return false;
  }

  private boolean isFarEnough(NodeStatus entry) {
    return !mustBeNormal || hasJoined(entry);
  }

  static boolean hasJoined(NodeStatus node) {
    Member member = node.getMember();
    return member.getCoordinatorOnly()
        ? member.getState() != MemberState.JOINING
        : node.getTokens() > 0;
  }
}
