package io.ringstore.routing.peer;

import com.google.common.primitives.Longs;
import io.ringstore.peer.v1.Reply;
import io.ringstore.peer.v1.Request;
import io.ringstore.peer.v1.Verdict;
import io.ringstore.routing.time.Loop;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;

/** Matches one event loop's requests with their replies. Not thread-safe: the loop owns it. */
public final class Messenger implements Transport.Inbox {
  private static final long SLOW_NANOS = TimeUnit.SECONDS.toNanos(2);

  /** Smaller replies are bounded by the number of requests in flight, and are not counted. */
  private static final int LARGE_REPLY_BYTES = 4096;

  private static final class Open {
    final Conversation conversation;
    long heldBytes;

    Open(Conversation conversation) {
      this.conversation = conversation;
    }
  }

  private record Arrival(int member, Reply reply) {}

  private final Loop loop;
  private final ClusterView view;
  private final Budget replyBudget;
  private final long tickNanos;
  private final Transport transport;
  private final Map<Long, Open> open = new HashMap<>();
  private final Map<Integer, Long> slowSince = new HashMap<>();
  private final ArrayDeque<Arrival> deferred = new ArrayDeque<>();
  private long lastId;
  private boolean ticking;
  private boolean sending;

  /** {@code replyBudget} bounds the replies that open conversations hold; past it they are BUSY. */
  public Messenger(
      Loop loop,
      ClusterView view,
      Budget replyBudget,
      Duration tick,
      Function<Transport.Inbox, Transport> transports) {
    this.loop = loop;
    this.view = view;
    this.replyBudget = replyBudget;
    this.tickNanos = tick.toNanos();
    this.transport = transports.apply(this);
  }

  public Loop loop() {
    return loop;
  }

  public ClusterView view() {
    return view;
  }

  /** Returns the id for the conversation's requests. It stays open until it is closed. */
  public long open(Conversation conversation) {
    open.put(++lastId, new Open(conversation));
    if (!ticking) {
      ticking = true;
      loop.schedule(tickNanos, this::tick);
    }
    return lastId;
  }

  public void close(long id) {
    Open closed = open.remove(id);
    if (closed != null && closed.heldBytes > 0) {
      replyBudget.giveBack(closed.heldBytes);
    }
  }

  /** The conversation never hears a reply before this returns. */
  public void send(int member, Request request) {
    sending = true;
    try {
      transport.send(member, request);
    } finally {
      sending = false;
    }
  }

  /**
   * One request, at the present epoch unless it names one, and its reply, which is LOST if it does
   * not come in time. Never fails.
   */
  public CompletableFuture<Reply> call(int member, Request.Builder request, Duration timeout) {
    SingleCall call = new SingleCall(this, member, loop.nanoTime() + timeout.toNanos());
    long epoch = request.getEpoch() != 0 ? request.getEpoch() : view.metadata().epoch();
    send(member, request.setId(call.id()).setEpoch(epoch).build());
    return call.reply();
  }

  /** The same request to each of some members that is alive. The replies are by member number. */
  public CompletableFuture<SortedMap<Integer, Reply>> callLiving(
      Collection<Integer> members, Request.Builder request, Duration timeout) {
    SortedMap<Integer, Reply> replies = new TreeMap<>();
    CompletableFuture<?>[] calls =
        members.stream()
            .filter(view::isAlive)
            .map(
                member ->
                    call(member, request.clone(), timeout)
                        .thenAccept(reply -> replies.put(member, reply)))
            .toArray(CompletableFuture<?>[]::new);
    return CompletableFuture.allOf(calls).thenApply(done -> replies);
  }

  /** Has reads avoid a member that kept one waiting, until it next answers. */
  public void noteSlow(int member) {
    slowSince.put(member, loop.nanoTime());
  }

  public boolean isSlow(int member) {
    if (slowSince.isEmpty()) {
      return false;
    }
    Long since = slowSince.get(member);
    return since != null && loop.nanoTime() - since < SLOW_NANOS;
  }

  @Override
  public void receive(int member, Reply reply) {
    if (!slowSince.isEmpty() && reply.getVerdict() == Verdict.DONE) {
      slowSince.remove(member);
    }
    if (reply.getVerdict() == Verdict.STALE) {
      view.catchUp(member);
    }
    Open receiver = open.get(reply.getId());
    if (receiver == null) {
      return;
    }
    Reply admitted = reply;
    int size = reply.getPage().hasRows() ? reply.getSerializedSize() : 0;
    if (size >= LARGE_REPLY_BYTES) {
      if (replyBudget.tryTakeMore(size, receiver.heldBytes)) {
        receiver.heldBytes += size;
      } else {
        admitted = Replies.of(reply.getId(), Verdict.BUSY);
      }
    }
    if (!sending) {
      receiver.conversation.onReply(member, admitted);
      return;
    }
    if (deferred.isEmpty()) {
      loop.execute(this::deliverDeferred);
    }
    deferred.add(new Arrival(member, admitted));
  }

  @Override
  public void linkBroke(int member) {
    view.suspect(member);
    for (long id : Longs.toArray(open.keySet())) {
      // Behind any UNSENT replies that were deferred, which tell more.
      if (deferred.isEmpty()) {
        loop.execute(this::deliverDeferred);
      }
      deferred.add(new Arrival(member, Replies.of(id, Verdict.LOST)));
    }
  }

  private void deliverDeferred() {
    for (Arrival arrival; (arrival = deferred.poll()) != null; ) {
      Open receiver = open.get(arrival.reply.getId());
      if (receiver != null) {
        receiver.conversation.onReply(arrival.member, arrival.reply);
      }
    }
  }

  private void tick() {
    ticking = !open.isEmpty();
    if (!ticking) {
      return;
    }
    loop.schedule(tickNanos, this::tick);
    long now = loop.nanoTime();
    for (Open each : open.values().toArray(new Open[0])) {
      each.conversation.onTick(now);
    }
  }
}
