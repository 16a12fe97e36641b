package io.ringstore.chaos;

import io.ringstore.client.RingstoreClient;
import io.ringstore.client.RingstoreException;
import io.ringstore.v1.ClusterStatus;
import io.ringstore.v1.GetStatusRequest;
import io.ringstore.v1.MemberState;
import io.ringstore.v1.NodeLoad;
import io.ringstore.v1.NodeStatus;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Founds the cluster, and keeps changing its members while the faults go on. The promises assume
 * that a quorum's disks are never lost together, so each change is finished before the next.
 */
final class Operator implements AutoCloseable {
  static final String KEYSPACE = "chaos";

  private static final int NODES = 5;

  private interface Change {
    void make() throws IOException, InterruptedException;
  }

  private final Site site;
  private final Timetable timetable;
  private final Random random;
  private final RingstoreClient client;
  private long epoch;

  /** Adds the founders. */
  Operator(Site site, Timetable timetable, Random random) throws IOException, InterruptedException {
    this.site = site;
    this.timetable = timetable;
    this.random = random;
    String seeds =
        IntStream.rangeClosed(1, NODES).mapToObj(Host::addressOf).collect(Collectors.joining(","));
    for (int i = 0; i < NODES; i++) {
      site.add(Map.of("seeds", seeds));
    }
    client = site.client().adminTimeout(Duration.ofSeconds(5)).build();
  }

  void found() throws IOException, InterruptedException {
    timetable.awaitCalmly("the founding", () -> site.ringstore("cluster init").status() == 0);
    site.ringstore("keyspace create " + KEYSPACE + " --rf 3").succeeded();
  }

  /** Returns after the run's end, once the change under way is made. */
  void run() throws IOException, InterruptedException {
    Deck<Change> deck =
        new Deck<>(
            List.of(
                () -> joinThen(this::decommission),
                () -> joinThen(this::remove),
                this::replace,
                this::loseRows),
            random);
    while (rest()) {
      deck.next().make();
    }
  }

  /** Waits until the replicas agree and have purged every tombstone, with no command given. */
  void awaitConvergence() throws IOException, InterruptedException {
    long since = timetable.micros();
    awaitStatus(
        "the replicas to converge and purge",
        status ->
            isWhole(status)
                && status.getNodesList().stream()
                    .map(NodeStatus::getLoad)
                    .allMatch(
                        load ->
                            load.getTombstones() == 0
                                && load.getHealing().getAgreedMillisAgo() * 1000
                                    < timetable.micros() - since));
  }

  private void joinThen(Change shrink) throws IOException, InterruptedException {
    Host host = site.add(Map.of("join", site.addresses()));
    timetable.begin("join", host);
    awaitNormal(host);
    if (rest()) {
      shrink.make();
    }
  }

  private void decommission() throws IOException, InterruptedException {
    Host host = anyHost();
    timetable.begin("decommission", host);
    var unused = host.excuse();
    takeOut(host, "decommission");
    site.destroy(host);
  }

  private void remove() throws IOException, InterruptedException {
    Host host = anyHost();
    timetable.begin("removal", host);
    site.destroy(host);
    takeOut(host, "remove");
  }

  /** Asks again for as long as the faults get the command refused, or leave it in doubt. */
  private void takeOut(Host host, String how) throws IOException, InterruptedException {
    awaitStatus(
        host + " to leave",
        status -> {
          Optional<NodeStatus> node = find(status, host);
          if (node.isPresent() && node.get().getMember().getState() == MemberState.NORMAL) {
            var unused = site.ringstore("node " + how + " " + host + " --yes --no-wait");
          }
          return node.isEmpty();
        });
    timetable.say(host + " has left");
  }

  private void replace() throws IOException, InterruptedException {
    Host dead = anyHost();
    site.destroy(dead);
    Host host = site.add(Map.of("join", site.addresses(), "replace", dead.toString()));
    timetable.begin("replacement", dead + " by " + host);
    // It is refused while the member that it asks has not yet noticed the death.
    Undo excuse = host.excuse();
    awaitNormal(host);
    excuse.run();
  }

  private void loseRows() throws IOException, InterruptedException {
    Host host = anyHost();
    timetable.begin("lost database", host);
    host.loseRows();
    awaitStatus(
        host + " to be rebuilt", status -> find(status, host).filter(Operator::isWell).isPresent());
    timetable.say(host + " is rebuilt");
  }

  private void awaitNormal(Host host) throws IOException, InterruptedException {
    awaitStatus(
        host + " to join",
        status ->
            status.getPlan().isEmpty()
                && find(status, host)
                    .filter(node -> node.getMember().getState() == MemberState.NORMAL)
                    .isPresent());
    timetable.say(host + " is normal");
  }

  /** Looks only at reports that are no older than the last one. */
  private void awaitStatus(String what, Predicate<ClusterStatus> done)
      throws IOException, InterruptedException {
    timetable.await(
        what,
        () -> {
          try {
            ClusterStatus status = client.admin().getStatus(GetStatusRequest.getDefaultInstance());
            epoch = Math.max(epoch, status.getEpoch());
            return status.getEpoch() == epoch && done.test(status);
          } catch (RingstoreException e) {
            return false;
          }
        });
  }

  private static boolean isWhole(ClusterStatus status) {
    return status.getPlan().isEmpty() && status.getNodesList().stream().allMatch(Operator::isWell);
  }

  private static boolean isWell(NodeStatus node) {
    NodeLoad load = node.getLoad();
    return node.hasLoad()
        && !load.getStoreFailed()
        && !load.getDiskFull()
        && load.getHealing().getRebuildingRanges() == 0;
  }

  private static Optional<NodeStatus> find(ClusterStatus status, Host host) {
    return status.getNodesList().stream()
        .filter(node -> node.getMember().getName().equals(host.toString()))
        .findFirst();
  }

  private Host anyHost() {
    List<Host> hosts = site.hosts();
    return hosts.get((int) (random.nextDouble() * hosts.size()));
  }

  private boolean rest() throws InterruptedException {
    return timetable.pause(random.nextInt(2_000, 20_000));
  }

  @Override
  public void close() {
    client.close();
  }
}
