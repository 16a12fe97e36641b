package io.ringstore.chaos;

import com.google.common.collect.Multiset;
import com.google.common.util.concurrent.Uninterruptibles;
import com.google.protobuf.TextFormat;
import io.ringstore.client.RingstoreClient;
import io.ringstore.client.RingstoreException;
import io.ringstore.v1.Call;
import io.ringstore.v1.MutateRequest;
import io.ringstore.v1.Outcome;
import io.ringstore.v1.Reason;
import io.ringstore.v1.Result;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.Random;
import java.util.Set;

/** One user of a Java client, who makes one call at a time and writes each into the history. */
final class Caller {
  /** What a fault may cause. Any other failure is a wrong answer to a valid request. */
  private static final Set<Reason> EXPECTED =
      Set.of(
          Reason.NOT_ENOUGH_REPLICAS,
          Reason.NODE_UNAVAILABLE,
          Reason.NOT_INITIALIZED,
          Reason.TIMEOUT,
          Reason.OVERLOADED,
          Reason.CLOCK_SKEW,
          Reason.STAMP_OUT_OF_RANGE);

  private static final TextFormat.Printer ONE_LINE = TextFormat.printer().emittingSingleLine(true);

  /** What a call was told. {@code stampMicros} is that of a write, if it was given one. */
  record Reply(Result result, long stampMicros) {
    boolean isAnswer() {
      return !result.hasFailure();
    }

    boolean isNotApplied() {
      return result.getFailure().getOutcome() == Outcome.NOT_APPLIED;
    }
  }

  final RingstoreClient client;
  final Random random;
  private final Timetable timetable;
  private final PrintWriter history;
  private final Multiset<String> outcomes;

  Caller(
      RingstoreClient client,
      Random random,
      Timetable timetable,
      PrintWriter history,
      Multiset<String> outcomes) {
    this.client = client;
    this.random = random;
    this.timetable = timetable;
    this.history = history;
    this.outcomes = outcomes;
  }

  long micros() {
    return timetable.micros();
  }

  boolean chance(double probability) {
    return random.nextDouble() < probability;
  }

  /** Now and then it repeats a write whose outcome is unknown, late, as the API's rules allow. */
  Reply call(Call call) {
    long invoked = micros();
    try {
      Result result = send(call);
      return recorded(invoked, call, new Reply(result, result.getMutate().getStampMicros()));
    } catch (RingstoreException e) {
      Result failed = Result.newBuilder().setFailure(e.failure()).build();
      Reply reply = recorded(invoked, call, new Reply(failed, e.stampMicros()));
      if (!EXPECTED.contains(e.reason())) {
        throw new AssertionError(e.reason() + " for " + ONE_LINE.printToString(call), e);
      }
      if (reply.isNotApplied() || chance(0.5)) {
        return reply;
      }
      Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(random.nextInt(3_000)));
      MutateRequest.Builder again =
          call.getMutate().toBuilder()
              .setStampMicros(e.stampMicros())
              .setRequestId(e.requestId())
              .setRetry(true);
      return call(call.toBuilder().setMutate(again).build());
    }
  }

  private Result send(Call call) {
    Result.Builder result = Result.newBuilder();
    switch (call.getRequestCase()) {
      case MUTATE -> result.setMutate(client.mutate(call.getMutate()));
      case GET -> result.setGet(client.get(call.getGet()));
      default -> result.setPage(client.query(call.getQuery()));
    }
    return result.build();
  }

  private Reply recorded(long invoked, Call call, Reply reply) {
    outcomes.add(
        reply.isAnswer() ? "answered" : reply.isNotApplied() ? "not applied" : "outcome unknown");
    history.println(
        "%d %d %s %s-> %s"
            .formatted(
                invoked,
                micros(),
                Thread.currentThread().getName(),
                ONE_LINE.printToString(call),
                ONE_LINE.printToString(reply.result)));
    return reply;
  }
}
