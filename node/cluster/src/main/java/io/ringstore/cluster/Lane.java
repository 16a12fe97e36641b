package io.ringstore.cluster;

import io.ringstore.cluster.load.RecentTraffic;
import io.ringstore.cluster.replica.ReplicaReads;
import io.ringstore.cluster.replica.ReplicaWrites;
import io.ringstore.model.failure.Failures;
import io.ringstore.peer.v1.Reply;
import io.ringstore.peer.v1.Request;
import io.ringstore.peer.v1.Verdict;
import io.ringstore.routing.Coordinator;
import io.ringstore.routing.peer.Messenger;
import io.ringstore.routing.peer.Replies;
import io.ringstore.routing.peer.Transport;
import io.ringstore.routing.time.Loop;
import io.ringstore.v1.Call;
import io.ringstore.v1.Reason;
import io.ringstore.v1.Result;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * A node's work on one event loop: a coordinator, a replica, and links of its own to every peer. A
 * request stays on the loop that its connection belongs to, so the fast path takes no lock.
 */
public final class Lane implements RecentTraffic.Source {
  private final ClusterNode node;
  private final Loop loop;
  private final ReplicaReads reads;
  private final ReplicaWrites writes;
  private final Messenger messenger;
  private final Coordinator coordinator;
  private long served;

  Lane(ClusterNode node, Loop loop, Duration tick, Function<Transport.Inbox, Transport> peers) {
    this.node = node;
    this.loop = loop;
    this.reads = new ReplicaReads(loop, node.membership, node.store);
    this.writes = new ReplicaWrites(loop, node.membership, node.store, reads);
    this.messenger =
        new Messenger(
            loop,
            node.membership,
            node.replyBudget,
            tick,
            inbox -> withSelf(inbox, peers.apply(inbox)));
    this.coordinator =
        new Coordinator(
            messenger,
            node.clock,
            node.hints,
            node.requestBudget,
            node.settings.requestTimeout(),
            node.newRandom(),
            node.coordinators);
  }

  /**
   * Takes a client's call. {@code done} runs once, on this loop, and possibly before this returns.
   */
  public void coordinate(Call call, Consumer<Result> done) {
    if (node.isServing()) {
      coordinator.handle(call, done);
    } else {
      done.accept(
          Coordinator.refusal(
              call, Failures.notApplied(Reason.NODE_UNAVAILABLE, "this node is not serving yet")));
    }
  }

  /**
   * Takes a member's request. {@code reply} runs once, on this loop, and possibly before this
   * returns.
   */
  public void serve(int from, Request request, Consumer<Reply> reply) {
    if (node.membership.metadata().shutsOut(from)) {
      reply.accept(Replies.of(request.getId(), Verdict.REMOVED));
      return;
    }
    boolean aboutMembers =
        request.hasReportMoves()
            || request.hasHeartbeat()
            || request.hasFetchMetadata()
            || request.hasInstallMetadata()
            || request.hasReportLoad();
    if (!aboutMembers
        && (!node.isServing() || request.getEpoch() > node.membership.metadata().epoch())) {
      node.membership.catchUp(from);
      reply.accept(Replies.of(request.getId(), Verdict.BEHIND));
      return;
    }
    if (request.hasWrite() || request.hasRead() || request.hasPrepare()) {
      node.traffic.note();
      served++;
    }
    switch (request.getKindCase()) {
      case WRITE -> writes.write(request, reply);
      case READ -> reads.read(request, reply);
      case COPY -> writes.copy(request, reply);
      case PREPARE -> writes.prepare(request, reply);
      case ACCEPT -> writes.accept(request, reply);
      default -> node.control(from, request, answer -> loop.execute(() -> reply.accept(answer)));
    }
  }

  @Override
  public CompletableFuture<RecentTraffic.Reading> read() {
    return CompletableFuture.supplyAsync(
        () -> {
          RecentTraffic.Reading reading =
              new RecentTraffic.Reading(coordinator.sampler().take(), served);
          served = 0;
          return reading;
        },
        loop);
  }

  Coordinator coordinator() {
    return coordinator;
  }

  Messenger messenger() {
    return messenger;
  }

  private Transport withSelf(Transport.Inbox inbox, Transport peers) {
    int self = node.membership.self();
    Consumer<Reply> ownReplies = reply -> inbox.receive(self, reply);
    return (member, request) -> {
      if (member == self) {
        serve(self, request, ownReplies);
      } else {
        peers.send(member, request);
      }
    };
  }
}
