package io.ringstore.server.peer;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.google.common.base.Throwables;
import com.google.common.collect.Iterables;
import com.google.common.collect.Sets;
import io.ringstore.cluster.metadata.Founding;
import io.ringstore.model.failure.Refusal;
import io.ringstore.peer.v1.ClusterState;
import io.ringstore.peer.v1.Identity;
import io.ringstore.v1.Member;
import io.ringstore.v1.Outcome;
import io.ringstore.v1.Reason;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;

/**
 * Founds a cluster from nodes that belong to none, or finishes a founding that was cut short. The
 * first metadata depends only on who the founders are, so it may run twice, or at two nodes at
 * once.
 */
public final class ClusterInit {

  private final Enrolment self;
  private final List<String> seeds;
  private final PeerCalls calls;

  public ClusterInit(Enrolment self, List<String> seeds, PeerCalls calls) {
    this.self = self;
    this.seeds = seeds;
    this.calls = calls;
  }

  /** Gives whether this run founded the cluster, or fails with a {@link Refusal}. */
  public CompletableFuture<Boolean> run(List<String> addresses) {
    Identity own = self.identity();
    List<CompletableFuture<Identity>> asked = new ArrayList<>(List.of(completedFuture(own)));
    for (String address : Sets.newLinkedHashSet(Iterables.concat(addresses, seeds))) {
      CompletableFuture<Identity> identity =
          explained(calls.identify(address), Outcome.NOT_APPLIED);
      // Once there is a cluster, a member that is down is no reason to fail.
      asked.add(own.hasState() ? identity.exceptionally(error -> own) : identity);
    }
    return CompletableFuture.allOf(asked.toArray(CompletableFuture<?>[]::new))
        .thenComposeAsync(
            answered -> {
              Map<String, Identity> byId = new TreeMap<>();
              asked.forEach(
                  identity -> byId.put(identity.join().getMember().getId(), identity.join()));
              return found(List.copyOf(byId.values()));
            },
            calls.loop());
  }

  private CompletableFuture<Boolean> found(List<Identity> nodes) {
    Optional<Identity> member = nodes.stream().filter(Identity::hasState).findFirst();
    ClusterState founding = member.map(Identity::getState).orElseGet(() -> Founding.of(nodes));
    List<Member> founders = founding.getCluster().getMembersList();
    for (Identity node : nodes) {
      if (founders.stream()
          .noneMatch(founder -> founder.getId().equals(node.getMember().getId()))) {
        String name = node.getMember().getName();
        boolean wiped =
            !node.hasState()
                && founders.stream().anyMatch(founder -> founder.getName().equals(name));
        throw new Refusal(
            Reason.CONFLICT,
            "%s already belongs to cluster %s, of which the data directory of %s is no member; %s",
            member.orElseThrow().getMember().getName(),
            founding.getCluster().getId(),
            name,
            wiped
                ? "if its data is lost, run: bootstrap-node --replace " + name
                : "to add it, run: bootstrap-node --join");
      }
    }
    CompletableFuture<?>[] told =
        founders.stream()
            .filter(
                founder ->
                    nodes.stream()
                        .anyMatch(
                            node ->
                                !node.hasState()
                                    && node.getMember().getId().equals(founder.getId())))
            .map(
                founder ->
                    explained(
                        calls.call(
                            founder.getAddress(), (stub, reply) -> stub.found(founding, reply)),
                        Outcome.OUTCOME_UNKNOWN))
            .toArray(CompletableFuture<?>[]::new);
    return CompletableFuture.allOf(told).thenApply(done -> told.length > 0);
  }

  /** {@code ifFailed} is that of the whole founding, which other nodes may have taken part in. */
  private static CompletableFuture<Identity> explained(
      CompletableFuture<Identity> call, Outcome ifFailed) {
    return call.exceptionallyCompose(
        error ->
            CompletableFuture.failedFuture(
                Throwables.getRootCause(error) instanceof Refusal refusal
                    ? new Refusal(refusal.failure().toBuilder().setOutcome(ifFailed).build())
                        .at("a founder did not take part; start it, and run cluster init again")
                    : error));
  }
}
