package io.ringstore.server.peer;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.google.common.base.Throwables;
import io.ringstore.cluster.member.Background;
import io.ringstore.model.failure.Refusal;
import io.ringstore.model.metadata.Metadata;
import io.ringstore.peer.v1.ClusterState;
import io.ringstore.peer.v1.Identity;
import io.ringstore.peer.v1.JoinRequest;
import io.ringstore.server.config.NodeConfig;
import io.ringstore.v1.Member;
import io.ringstore.v1.Reason;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A node that is in no cluster. It joins one if it is set to. Otherwise it waits to be a founder,
 * unless its seeds, or a node that calls it, know its name or address with another data directory.
 */
public final class Applicant {
  private static final Logger log = LoggerFactory.getLogger(Applicant.class);
  private static final long RETRY_NANOS = TimeUnit.SECONDS.toNanos(1);
  private static final Set<Reason> FINAL =
      Set.of(
          Reason.CONFLICT,
          Reason.UNKNOWN_NODE,
          Reason.INVALID_REQUEST,
          Reason.LIMIT_EXCEEDED,
          Reason.UNAUTHENTICATED);

  private final NodeConfig config;
  private final Enrolment self;
  private final PeerCalls calls;
  private final Consumer<String> onRefused;
  private final Set<String> asking = ConcurrentHashMap.newKeySet();
  private final Set<String> logged = ConcurrentHashMap.newKeySet();

  /**
   * {@code onRefused} hears, on any thread, why this node can never become a member as it is set
   * up.
   */
  public Applicant(NodeConfig config, Enrolment self, PeerCalls calls, Consumer<String> onRefused) {
    this.config = config;
    this.self = self;
    this.calls = calls;
    this.onRefused = onRefused;
  }

  public void start() {
    if (config.join().isEmpty()) {
      config.seeds().forEach(this::askAbout);
    } else {
      join(config.join(), 0);
    }
  }

  /** Finds out what the cluster of the node at {@code address}, if any, takes this one for. */
  void askAbout(String address) {
    if (config.join().isEmpty() && asking.add(address)) {
      Background.watch(
          log,
          "Asking " + address,
          calls
              .identify(address)
              .handle(
                  (other, error) -> {
                    if (error != null || !recognise(address, other.getState())) {
                      asking.remove(address);
                    }
                    return true;
                  }));
    }
  }

  private boolean recognise(String address, ClusterState state) {
    Member own = self.identity().getMember();
    List<Member> members = state.getCluster().getMembersList();
    Optional<Member> namesake =
        members.stream()
            .filter(
                member ->
                    member.getName().equals(own.getName())
                        || member.getAddress().equals(own.getAddress()))
            .findFirst();
    if (members.stream().anyMatch(member -> member.getId().equals(own.getId()))) {
      Background.watch(log, "Enrolling", self.enrol(state)); // A founder that was not told.
    } else if (namesake.isPresent() && config.autoReplace()) {
      join(List.of(address), 0);
    } else {
      namesake.ifPresent(
          member ->
              onRefused.accept(
                  "this data directory is empty, but the cluster at "
                      + address
                      + " knows "
                      + member.getName()
                      + " with data; if that is lost, run: bootstrap-node --replace "
                      + member.getName()));
    }
    return namesake.isPresent();
  }

  private void join(List<String> contacts, int attempt) {
    String contact = contacts.get(attempt % contacts.size());
    Background.watch(
        log,
        "Joining",
        calls
            .identify(contact)
            .thenCompose(
                other ->
                    calls.<ClusterState>call(
                        contact, (stub, reply) -> stub.join(request(other.getState()), reply)))
            .thenCompose(self::enrol)
            .thenAccept(enrolled -> {})
            .exceptionallyCompose(
                error -> {
                  Throwable cause = Throwables.getRootCause(error);
                  if (!(cause instanceof Refusal refusal)) {
                    onRefused.accept("cannot join: " + cause);
                    return CompletableFuture.failedFuture(error);
                  }
                  if (FINAL.contains(refusal.failure().getReason())) {
                    onRefused.accept("cannot join: " + refusal.getMessage());
                    return completedFuture(null);
                  }
                  if (logged.add(contact + refusal.failure().getReason())) {
                    log.warn("Cannot join yet, and will keep trying: {}", refusal.getMessage());
                  }
                  return calls
                      .loop()
                      .pause((attempt + 1) % contacts.size() == 0 ? RETRY_NANOS : 0)
                      .thenRun(() -> join(contacts, attempt + 1));
                }));
  }

  private JoinRequest request(ClusterState state) {
    Identity own = self.identity();
    boolean nameIsTaken =
        state.getCluster().getMembersList().stream()
            .anyMatch(member -> member.getName().equals(config.name()));
    String replace =
        config.replace().orElse(config.autoReplace() && nameIsTaken ? config.name() : "");
    return JoinRequest.newBuilder()
        .setMember(own.getMember())
        .setVnodes(own.getVnodes())
        .setReplace(replace)
        .setFeatureLevel(Metadata.FEATURE_LEVEL)
        .build();
  }
}
