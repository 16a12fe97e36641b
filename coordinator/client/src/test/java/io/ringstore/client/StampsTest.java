package io.ringstore.client;

import static io.ringstore.client.ScriptedCluster.await;
import static io.ringstore.client.ScriptedCluster.failureOf;
import static io.ringstore.client.ScriptedCluster.get;
import static io.ringstore.client.ScriptedCluster.put;
import static io.ringstore.client.ScriptedCluster.refuse;
import static io.ringstore.client.ScriptedCluster.succeed;
import static org.assertj.core.api.Assertions.assertThat;

import io.ringstore.model.failure.Failures;
import io.ringstore.v1.Call;
import io.ringstore.v1.MutateRequest;
import io.ringstore.v1.MutateResponse;
import io.ringstore.v1.Reason;
import io.ringstore.v1.Result;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class StampsTest {
  private static final long HOUR_MICROS = 3_600_000_000L;

  @RegisterExtension final ScriptedCluster cluster = new ScriptedCluster();

  @Test
  void stampsComeFromTheClusterAndRiseInCallOrder() throws Exception {
    cluster.start("east", "east", "east");
    RingstoreClient client = cluster.client(settings -> settings);

    // The first of these are made before the client has heard any node's time.
    List<CompletableFuture<MutateResponse>> writes =
        IntStream.range(0, 2_000).mapToObj(i -> client.mutateAsync(put("key" + i))).toList();

    List<Long> stamps = writes.stream().map(write -> write.join().getStampMicros()).toList();
    assertThat(stamps).isSorted().doesNotHaveDuplicates();
    assertThat(stamps.get(0))
        .isBetween(ScriptedCluster.START_MICROS, ScriptedCluster.START_MICROS + HOUR_MICROS);
  }

  @Test
  void aStampThatOnlyQueuedIsKeptAndSentAsARetry() throws Exception {
    cluster.start("east");
    RingstoreClient client = cluster.connectedClient();
    cluster.script(
        call -> call.getMutate().getRetry() ? succeed(call) : refuse(Reason.STAMP_OUT_OF_RANGE));

    client.mutate(put("a"));

    List<MutateRequest> writes = cluster.writes();
    assertThat(writes.get(writes.size() - 1).getStampMicros())
        .isEqualTo(writes.get(writes.size() - 2).getStampMicros());
  }

  @Test
  void aStampFromBeforeTheClockSteppedIsReplaced() throws Exception {
    cluster.start("east");
    RingstoreClient client = cluster.connectedClient();
    cluster.script(this::stepTheClockAndRefuseOldStamps);

    long stamp = client.mutate(put("a")).getStampMicros();

    assertThat(stamp).isGreaterThan(ScriptedCluster.START_MICROS + HOUR_MICROS);
    assertThat(cluster.writes()).hasSize(2).noneMatch(MutateRequest::getRetry);
  }

  @Test
  void aStampThatMayHaveBeenAppliedIsNeverReplaced() throws Exception {
    cluster.start("east");
    RingstoreClient client = cluster.connectedClient();
    cluster.script(
        call ->
            switch (cluster.calls.size()) {
              case 1 -> Result.newBuilder().setFailure(Failures.unknown(Reason.TIMEOUT, "slow"));
              case 2 -> stepTheClockAndRefuseOldStamps(call);
              default -> succeed(call);
            });

    long stamp = client.mutate(put("a")).getStampMicros();

    assertThat(cluster.writes()).hasSize(3).allMatch(write -> write.getStampMicros() == stamp);
  }

  @Test
  void theCallersOwnStampIsNeverReplaced() throws Exception {
    cluster.start("east");
    RingstoreClient client = cluster.connectedClient();
    cluster.script(this::stepTheClockAndRefuseOldStamps);
    MutateRequest write = put("a").toBuilder().setStampMicros(5).build();

    assertThat(failureOf(() -> client.mutate(write)).reason()).isEqualTo(Reason.STAMP_OUT_OF_RANGE);
    assertThat(cluster.writes()).containsExactly(write);
  }

  @Test
  void aNodeWithASkewedClockIsPassedOver() throws Exception {
    cluster.start("east", "east");
    RingstoreClient client = cluster.connectedClient();
    ScriptedNode skewed = cluster.node(0);
    skewed.trustsClock = false;
    skewed.script = call -> refuse(Reason.CLOCK_SKEW);

    await(
        () -> client.mutate(put("key" + cluster.calls.size())) != null && !skewed.calls.isEmpty());

    assertThat(cluster.node(1).calls.stream().map(Call::getMutate))
        .contains(skewed.calls.get(0).getMutate());
  }

  @Test
  void withNoTrustedTimeNothingIsWrittenButReadsGoOn() throws Exception {
    cluster.start("east");
    cluster.node(0).trustsClock = false;
    RingstoreClient client = cluster.client(settings -> settings);

    assertThat(failureOf(() -> client.mutate(put("a"))).reason()).isEqualTo(Reason.CLOCK_SKEW);
    client.get(get("a"));
    assertThat(cluster.calls).isNotEmpty().allMatch(Call::hasGet);
  }

  private Result.Builder stepTheClockAndRefuseOldStamps(Call call) {
    cluster.clockStepMicros = HOUR_MICROS;
    boolean old = call.getMutate().getStampMicros() < ScriptedCluster.START_MICROS + HOUR_MICROS;
    return old ? refuse(Reason.STAMP_OUT_OF_RANGE) : succeed(call);
  }
}
