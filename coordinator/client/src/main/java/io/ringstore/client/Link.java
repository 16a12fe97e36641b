package io.ringstore.client;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import io.grpc.ManagedChannel;
import io.grpc.Metadata;
import io.grpc.Status;
import io.grpc.netty.NettyChannelBuilder;
import io.grpc.stub.MetadataUtils;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoop;
import io.ringstore.client.wire.FailureStatus;
import io.ringstore.client.wire.Sockets;
import io.ringstore.model.failure.Failures;
import io.ringstore.v1.Call;
import io.ringstore.v1.Failure;
import io.ringstore.v1.Outcome;
import io.ringstore.v1.PipelineResponse;
import io.ringstore.v1.Reason;
import io.ringstore.v1.Result;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The connection to one node: it keeps a stream open, matches results to requests, and notices
 * silence. Its event loop owns it; any thread may read the address, the channel and the state.
 *
 * <p>Silence is counted in ticks rather than by the clock, so that a pause of this process is not
 * blamed on the node.
 */
final class Link {
  static final long TICK_MILLIS = 50;

  private static final int RECONNECT_TICKS = 5;
  private static final int BUSY_PING_TICKS = 2;
  private static final int IDLE_PING_TICKS = 20;
  private static final int SILENT_TICKS = 8;
  private static final int GIVE_UP_TICKS = 60;
  private static final int GIVE_UP_OPENING_TICKS = 200;
  private static final int CONNECT_TIMEOUT_MILLIS = 2_000;

  /** Bounds the calls that outlive their requests in the queue of a slow stream. */
  private static final long MAX_QUEUED_BYTES = 64 << 20;

  enum State {
    /** The first stream is opening, and has not taken long yet. */
    NEW,
    /** The node answers. */
    UP,
    /** A stream is open or opening, but the node owes an answer. */
    SILENT,
    /** The last stream failed, and no other has answered since. */
    DOWN
  }

  /** Hears what the node says, on the event loop. */
  interface Listener {
    /** Called before the frame's results. {@code resumed}: the link was not up until now. */
    void onFrame(Link link, PipelineResponse frame, boolean resumed);

    void onResult(Link link, Request<?> request, Result result);
  }

  private final String address;
  private final EventLoop loop;
  private final Listener listener;
  private final ManagedChannel channel;
  private final Map<Long, Request<?>> calls = new HashMap<>();

  private volatile State state = State.NEW;
  private @Nullable PipelineStream stream;
  private boolean answered;
  private String clusterId = "";
  private volatile boolean foreign;
  private int quietTicks;

  /** Ticks since a ping or the opening of the stream; negative if no frame is owed. */
  private int owedTicks = -1;

  private long openedNanos;
  private long failedOpeningNanos;
  private @Nullable Failure failure;
  private boolean turnedAway;

  Link(String address, Settings settings, EventLoop loop, Listener listener) {
    this.address = address;
    this.loop = loop;
    this.listener = listener;
    NettyChannelBuilder builder =
        settings
            .credentials()
            .applyTo(Sockets.connection(address, loop))
            .withOption(ChannelOption.CONNECT_TIMEOUT_MILLIS, CONNECT_TIMEOUT_MILLIS);
    if (settings.affinityKey() != null) {
      Metadata headers = new Metadata();
      headers.put(Affinity.HEADER, settings.affinityKey());
      builder.intercept(MetadataUtils.newAttachHeadersInterceptor(headers));
    }
    this.channel = builder.build();
  }

  /**
   * The failure of a call to {@code address}, naming the node if it was not the node that spoke.
   */
  static Failure describe(String address, Throwable error) {
    Failure failure = FailureStatus.fromThrowable(error);
    if (failure.getReason() == Reason.UNAUTHENTICATED) {
      return failure.toBuilder().setMessage(address + ": " + failure.getMessage()).build();
    } else if (failure.getReason() != Reason.NODE_UNAVAILABLE) {
      return failure;
    }
    Throwable cause = Status.fromThrowable(error).getCause();
    String detail = cause == null ? null : Throwables.getRootCause(cause).getMessage();
    // The transport starts its message with the system call or the host, and ends with the cause.
    String why = detail == null ? failure.getMessage() : detail.replaceFirst(".*: ", "");
    return failure.toBuilder().setMessage("cannot reach " + address + ": " + why).build();
  }

  String address() {
    return address;
  }

  ManagedChannel channel() {
    return channel;
  }

  State state() {
    return state;
  }

  boolean isUsable() {
    return state == State.UP
        && !foreign
        && stream != null
        && stream.queuedBytes() < MAX_QUEUED_BYTES;
  }

  /** Whether the node's last frame showed it to be in the client's cluster. */
  boolean isMember() {
    return !clusterId.isEmpty() && !foreign;
  }

  /** Whether it showed it to be in another. Any thread may ask. */
  boolean isForeign() {
    return foreign;
  }

  void expect(String cluster) {
    foreign = !clusterId.isEmpty() && !clusterId.equals(cluster);
  }

  int load() {
    return calls.size();
  }

  /** Why the link is down, if a stream that was opened since the given moment has failed. */
  @Nullable Failure failureSince(long nanos) {
    return state == State.DOWN && failedOpeningNanos - nanos >= 0 ? failure : null;
  }

  /** Whether the other end was there, and itself ended the last failed stream as unavailable. */
  boolean wasTurnedAway() {
    return turnedAway;
  }

  void open() {
    openedNanos = System.nanoTime();
    answered = false;
    owedTicks = 0;
    stream = PipelineStream.open(channel, loop, this::receive, this::onEnd);
  }

  private void onEnd(Throwable error) {
    Status status = Status.fromThrowable(error);
    // A failure to connect has a cause. A status that came over the wire has none.
    turnedAway = status.getCode() == Status.Code.UNAVAILABLE && status.getCause() == null;
    drop(describe(address, error));
  }

  /** The link must be usable. */
  void send(Call call, Request<?> request) {
    calls.put(call.getId(), request);
    requireNonNull(stream).send(call);
  }

  /** Forgets the calls of settled requests, and returns the requests that wait on this node. */
  List<Request<?>> awaited() {
    calls.values().removeIf(request -> request.settled);
    return calls.values().stream().filter(r -> calls.containsKey(r.currentCall)).toList();
  }

  void tick() {
    quietTicks++;
    if (stream == null) {
      if (quietTicks >= RECONNECT_TICKS) {
        open();
      }
    } else if (owedTicks < 0) {
      if (quietTicks >= (calls.isEmpty() ? IDLE_PING_TICKS : BUSY_PING_TICKS)) {
        owedTicks = 0;
        stream.ping();
      }
    } else if (++owedTicks == SILENT_TICKS && state != State.DOWN) {
      state = State.SILENT;
    } else if (owedTicks >= (answered ? GIVE_UP_TICKS : GIVE_UP_OPENING_TICKS) && calls.isEmpty()) {
      // After a network fault, a new connection works long before TCP retries the old one.
      drop(Failures.unknown(Reason.NODE_UNAVAILABLE, address + " does not answer"));
    }
  }

  /** Fails the calls in flight, and closes the connection for good. */
  void close(String why) {
    drop(Failures.unknown(Reason.NODE_UNAVAILABLE, why));
    channel.shutdownNow();
  }

  private void receive(PipelineResponse frame) {
    boolean resumed = state != State.UP;
    if (resumed) {
      state = State.UP;
    }
    answered = true;
    clusterId = frame.getClusterId();
    quietTicks = 0;
    owedTicks = -1;
    listener.onFrame(this, frame, resumed);
    for (int i = 0; i < frame.getResultsCount(); i++) {
      Result result = frame.getResults(i);
      Request<?> request = calls.remove(result.getId());
      if (request != null) {
        listener.onResult(this, request, result);
      }
    }
  }

  private void drop(Failure cause) {
    List<Call> unsent = stream == null ? List.of() : stream.close();
    stream = null;
    state = State.DOWN;
    failure = cause;
    failedOpeningNanos = openedNanos;
    quietTicks = 0;
    // The next call then connects afresh, without gRPC's backoff of up to two minutes.
    channel.enterIdle();

    Set<Long> unsentIds = unsent.stream().map(Call::getId).collect(Collectors.toSet());
    Map<Long, Request<?>> lost = new HashMap<>(calls);
    calls.clear();
    // Whatever ended the stream was not a verdict on any one of its calls.
    Failure unknown = Failures.unknown(Reason.NODE_UNAVAILABLE, cause.getMessage());
    Failure neverSent = unknown.toBuilder().setOutcome(Outcome.NOT_APPLIED).build();
    lost.forEach(
        (id, request) -> {
          Failure told = unsentIds.contains(id) ? neverSent : unknown;
          listener.onResult(this, request, Result.newBuilder().setId(id).setFailure(told).build());
        });
  }
}
