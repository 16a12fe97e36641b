package io.ringstore.cluster.sim;

import io.ringstore.peer.v1.MetadataUpdate;
import io.ringstore.peer.v1.Reply;
import io.ringstore.peer.v1.Request;
import io.ringstore.peer.v1.Verdict;
import io.ringstore.routing.peer.Replies;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;

/** Carries requests and replies between processes, as badly as it is told to. */
final class Network {
  /** A request on its way. */
  record Message(SimProcess.Link link, int from, int to, Request request) {}

  double lossChance;
  double duplicateChance;

  /** How often a message is held up for longer than a purge takes. */
  double stragglerChance;

  /** Requests that are dropped; and those that arrive, but whose replies are dropped. */
  Predicate<Message> drop = message -> false;

  Predicate<Message> dropReply = message -> false;

  /** Requests that are kept until {@link #release}. */
  Predicate<Message> hold = message -> false;

  /** For planted faults: requests that are acknowledged unseen, and a change to all the others. */
  Predicate<Message> fakeDone = message -> false;

  Function<Message, Request> tamper = Message::request;

  int largestReplyBytes;

  /** Hears of each request and reply that is sent. */
  Meter meter = (sender, kind, bytes) -> {};

  interface Meter {
    void note(int sender, Request.KindCase kind, int bytes);
  }

  /** What became of the requests that were released. */
  final List<Verdict> releasedVerdicts = new ArrayList<>();

  private final SimCluster cluster;
  private final Timeline timeline;
  private final Set<List<Integer>> cuts = new HashSet<>();
  private final List<Message> held = new ArrayList<>();

  Network(SimCluster cluster) {
    this.cluster = cluster;
    this.timeline = cluster.timeline;
  }

  /** Silently drops all that goes one way. */
  void cut(int from, int to) {
    cuts.add(List.of(from, to));
  }

  /** Whether a rule keeps the metadata from a node. */
  boolean isCutOff(int node) {
    Message install =
        new Message(
            null,
            0,
            node,
            Request.newBuilder().setInstallMetadata(MetadataUpdate.getDefaultInstance()).build());
    return drop.test(install) || isKeptFromLaggard(install);
  }

  void heal() {
    cuts.clear();
    lossChance = 0;
    drop = message -> false;
    dropReply = message -> false;
  }

  int heldCount() {
    return held.size();
  }

  void release() {
    hold = message -> false;
    held.forEach(
        message ->
            deliver(
                message,
                cluster.node(message.to).process,
                reply -> {
                  releasedVerdicts.add(reply.getVerdict());
                  sendReply(message, reply);
                }));
    held.clear();
  }

  void send(SimProcess.Link link, int to, Request request) {
    Message message = new Message(link, link.owner().host.number, to, request);
    SimProcess target = cluster.node(to).process;
    if (!link.owner().alive || drop.test(message) || isLost(message.from, to)) {
      return;
    }
    meter.note(message.from, request.getKindCase(), request.getSerializedSize());
    timeline.record(
        message.from
            + 16L * to
            + 256L * request.getKindCase().getNumber()
            + 65_536L * request.getSerializedSize());
    if (isKeptFromLaggard(message)) {
      sendReply(message, Replies.of(request.getId(), Verdict.LOST));
    } else if (target == null || fakeDone.test(message)) {
      sendReply(
          message, Replies.of(request.getId(), target == null ? Verdict.UNSENT : Verdict.DONE));
    } else if (hold.test(message)) {
      held.add(message);
    } else {
      timeline.after(
          delay(request.hasCopy() ? 8 : request.hasWrite() ? 2 : request.hasRead() ? 1 : 0.2),
          () -> deliver(message, target, reply -> onServed(message, target, reply)));
    }
  }

  void onCrash(SimNode crashed) {
    for (SimNode node : cluster.nodes) {
      if (node.process != null && !isLost(crashed.number, node.number)) {
        node.process.links.forEach(
            link -> link.loop().schedule(delay(0), () -> link.inbox().linkBroke(crashed.number)));
      }
    }
  }

  private void deliver(Message message, SimProcess target, Consumer<Reply> reply) {
    target.loop.execute(() -> target.lane.serve(message.from, tamper.apply(message), reply));
  }

  private void onServed(Message message, SimProcess target, Reply reply) {
    if (!target.alive) {
      return;
    }
    // A refused request is not repeated: "not applied" speaks of each send, and gRPC sends once.
    if (reply.getVerdict() == Verdict.DONE && timeline.chance(duplicateChance)) {
      timeline.after(
          delay(10),
          () ->
              deliver(
                  message,
                  target,
                  again -> sendReply(message, again.getVerdict() == Verdict.DONE ? again : reply)));
    }
    if (!dropReply.test(message) && !isLost(message.to, message.from)) {
      sendReply(message, reply);
    }
  }

  private void sendReply(Message message, Reply reply) {
    largestReplyBytes = Math.max(largestReplyBytes, reply.getSerializedSize());
    meter.note(message.to, message.request.getKindCase(), reply.getSerializedSize());
    timeline.record(reply.getVerdictValue() + 16L * reply.getSerializedSize());
    message
        .link
        .loop()
        .schedule(
            delay(reply.hasPage() || reply.hasDifferences() ? 1 : 0.2),
            () -> message.link.inbox().receive(message.to, reply));
  }

  /**
   * Nobody reaches a laggard, so plans go on without it; its own reads and writes still get out.
   */
  private boolean isKeptFromLaggard(Message message) {
    int receiver = message.request.hasFetchMetadata() ? message.from : message.to;
    return timeline.nanos() < cluster.node(receiver).behindUntilNanos;
  }

  private boolean isLost(int from, int to) {
    return (!cuts.isEmpty() && cuts.contains(List.of(from, to))) || timeline.chance(lossChance);
  }

  /** {@code weight} makes the messages whose lateness matters most straggle most often. */
  private long delay(double weight) {
    if (timeline.chance(weight * stragglerChance)) {
      return timeline.between(
          20 * Timeline.MILLIS,
          timeline.chance(0.5) ? 300 * Timeline.MILLIS : 6 * Timeline.SECONDS);
    }
    return timeline.between(50_000, 2 * Timeline.MILLIS);
  }
}
