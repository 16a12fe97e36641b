package io.ringstore.cluster.sim;

import io.ringstore.model.failure.Failures;
import io.ringstore.v1.Call;
import io.ringstore.v1.Reason;
import io.ringstore.v1.Result;
import java.util.function.Consumer;

/**
 * A client's way to the nodes. A call that gets no answer in time ends as an empty result, whose
 * outcome is not "not applied".
 */
final class Connection {
  private static final long TIMEOUT_NANOS = 2 * Timeline.SECONDS;

  private final SimCluster cluster;
  private final Timeline timeline;

  Connection(SimCluster cluster) {
    this.cluster = cluster;
    this.timeline = cluster.timeline;
  }

  /** Through any node, even one that is down or has left. */
  void call(Call call, Consumer<Result> done) {
    call(1 + timeline.random.nextInt(cluster.nodes.size()), call, done);
  }

  void call(int coordinator, Call call, Consumer<Result> done) {
    if (cluster.node(coordinator).process == null) {
      done.accept(
          Result.newBuilder()
              .setFailure(Failures.notApplied(Reason.NODE_UNAVAILABLE, "connection refused"))
              .build());
      return;
    }
    boolean[] answered = {false};
    Consumer<Result> once =
        result -> {
          if (!answered[0]) {
            answered[0] = true;
            timeline.record(result.getSerializedSize());
            done.accept(result);
          }
        };
    timeline.after(TIMEOUT_NANOS, () -> once.accept(Result.getDefaultInstance()));
    cluster.send(
        coordinator,
        call,
        result -> timeline.after(Timeline.MILLIS / 10, () -> once.accept(result)));
  }
}
