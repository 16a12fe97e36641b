package io.ringstore.cluster.sim;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import io.ringstore.peer.v1.Command;
import io.ringstore.v1.Call;
import io.ringstore.v1.Consistency;
import io.ringstore.v1.Failure;
import io.ringstore.v1.MutateRequest;
import io.ringstore.v1.Outcome;
import io.ringstore.v1.Put;
import io.ringstore.v1.Reason;
import io.ringstore.v1.Result;
import io.ringstore.v1.TruncateTableRequest;
import io.ringstore.v1.Value;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Interleavings that break the data model's shortcuts. Nodes 1, 2 and 3 are replicas A, B and C.
 */
class DataScenariosTest {
  private final SimCluster cluster = SimCluster.ofThree(SimCluster.NO_HEALING);
  private final Network network = cluster.network;

  static Stream<List<Value>> tiedValues() {
    return Stream.of(
        List.of(Calls.number(1), Calls.number(2)), List.of(Calls.number(1), Calls.NULL));
  }

  @ParameterizedTest
  @MethodSource("tiedValues")
  void ofTwoTiedWritesOneWinsWholeEverywhere(List<Value> values) {
    long tie = cluster.timeline.wallMicros();
    network.hold = message -> message.request().hasWrite();
    for (int node = 1; node <= 2; node++) {
      Put.Builder put =
          Calls.row(0).putColumns("a", values.get(node - 1)).putColumns("b", values.get(2 - node));
      cluster.write(
          node, Calls.put(0, put).setTimestampMicros(tie).setConsistency(Consistency.ONE));
    }
    network.release();
    cluster.timeline.runFor(Timeline.SECONDS);

    assertThat(cluster.replicasAreIdentical()).isTrue();
    List<Value> row =
        cluster
            .call(3, Call.newBuilder().setGet(Calls.get(0, 0)).build())
            .getGet()
            .getRow()
            .getValuesList();
    assertThat(row.subList(2, 4)).containsExactlyInAnyOrderElementsOf(values);
  }

  @Test
  void aRetriedPutDoesNotUndoALaterDelete() {
    MutateRequest.Builder put = Calls.put(0, 0, 7).setStampMicros(cluster.timeline.wallMicros());
    cluster.write(1, put);
    cluster.write(2, Calls.delete(0, 0));
    cluster.timeline.runFor(5 * Timeline.SECONDS);

    cluster.write(3, put.setRetry(true));

    assertThat(cluster.query(1, Calls.query(0).setConsistency(Consistency.ALL))).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"5000000, false", "-5000000, false", "5000000, true", "-5000000, true"})
  void withClocksFiveSecondsApartAWriteWinsOrIsRefused(long skewMicros, boolean stamped) {
    cluster.node(2).skewMicros = skewMicros;
    List<String> expected = List.of();
    for (int i = 0; i < 12; i++) {
      int coordinator = 1 + i % 2;
      boolean put = i % 3 != 2;
      MutateRequest.Builder request = put ? Calls.put(0, 0, i) : Calls.delete(0, 0);
      Result result =
          cluster.call(
              coordinator,
              Calls.of(request.setStampMicros(stamped ? cluster.timeline.wallMicros() : 0)));

      assertThat(result.hasMutate()).isEqualTo(coordinator == 1);
      if (result.hasMutate()) {
        expected = put ? List.of("0=" + i) : List.of();
      } else {
        assertThat(result.getFailure().getReason()).isEqualTo(Reason.CLOCK_SKEW);
        assertThat(result.getFailure().getOutcome()).isEqualTo(Outcome.NOT_APPLIED);
      }
      assertThat(cluster.query(coordinator, Calls.query(0))).isEqualTo(expected);
    }
  }

  @Test
  void aTimeInNanosecondsIsRefusedAndDragsNoClock() {
    long nanos = cluster.timeline.wallMicros() * 1000;
    for (MutateRequest.Builder request :
        List.of(
            Calls.put(0, 0, 1).setTimestampMicros(nanos),
            Calls.put(0, 0, 1).setStampMicros(nanos),
            Calls.put(0, 0, 1).setStampMicros(nanos).setRetry(true))) {
      assertThat(cluster.call(1, Calls.of(request)).getFailure().getMessage())
          .contains("microseconds since 1970");
    }

    assertThat(cluster.query(1, Calls.query(0))).isEmpty();
    assertThat(cluster.call(1, Calls.of(Calls.put(0, 0, 2))).getMutate().getStampMicros())
        .isBetween(nanos / 1000, cluster.timeline.wallMicros());
  }

  @Test
  void rowsDeletedOnDifferentReplicasAreBothGone() {
    cluster.write(1, Calls.put(0, 1, 1));
    cluster.write(1, Calls.put(0, 2, 2));
    writeOnlyTo(1, Calls.delete(0, 1));
    writeOnlyTo(2, Calls.delete(0, 2));
    cluster.stop(3);

    assertThat(cluster.query(1, Calls.query(0).setLimit(1))).isEmpty();
  }

  @Test
  void aLimitCountsTheMergedRows() {
    IntStream.range(0, 4).forEach(row -> cluster.write(1, Calls.put(0, row, row)));
    IntStream.range(1, 4).forEach(row -> writeOnlyTo(1, Calls.delete(0, row)));
    writeOnlyTo(1, Calls.put(0, 5, 5));
    writeOnlyTo(2, Calls.put(0, 4, 4));
    cluster.stop(3);

    assertThat(cluster.query(1, Calls.query(0).setLimit(2))).containsExactly("0=0", "4=4");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aRangeDeleteThatCMissedHoldsInBothDirections(boolean reverseFirst) {
    IntStream.range(0, 10).forEach(row -> cluster.write(1, Calls.put(0, row, row)));
    cluster.stop(3);
    cluster.write(1, Calls.deleteRange(0, 2, 7));
    cluster.startAll();
    assertThat(cluster.heldBy(3, 0)).hasSize(10);

    for (boolean reverse : List.of(reverseFirst, !reverseFirst)) {
      List<String> rows = cluster.query(3, Calls.query(0).setReverse(reverse).setPageSize(3));
      assertThat(reverse ? Lists.reverse(rows) : rows).containsExactly("0=0", "1=1", "8=8", "9=9");
    }
  }

  @Test
  void aWriteThatOneReplicaStoredIsNeverCalledNotApplied() {
    MutateRequest.Builder put = Calls.put(0, 0, 7).setStampMicros(cluster.timeline.wallMicros());
    network.drop = message -> message.request().hasWrite();
    assertThat(cluster.call(1, Calls.of(put)).getFailure().getOutcome())
        .isEqualTo(Outcome.OUTCOME_UNKNOWN);
    cluster.stop(1);
    cluster.stop(3);

    Failure retried = cluster.call(2, Calls.of(put.setRetry(true))).getFailure();
    Failure fresh = cluster.call(2, Calls.of(Calls.put(0, 1, 8))).getFailure();

    assertThat(retried.getOutcome()).isEqualTo(Outcome.OUTCOME_UNKNOWN);
    assertThat(fresh.getOutcome()).isEqualTo(Outcome.NOT_APPLIED);
    assertThat(fresh.getMessage())
        .isEqualTo("QUORUM needs 2 of 3 replicas, but 1 is alive (down: node1, node3)");
    cluster.startAll();
    assertThat(cluster.heldBy(1, 0)).containsExactly("0=7");
  }

  @Test
  void aReadAsksASpareReplicaWhenOneIsFrozen() {
    cluster.write(1, Calls.put(0, 0, 7));
    cluster.node(2).pause(10 * Timeline.SECONDS);
    long start = cluster.timeline.nanos();

    for (int i = 0; i < 10; i++) {
      assertThat(cluster.query(1, Calls.query(0))).containsExactly("0=7");
    }

    assertThat(cluster.timeline.nanos() - start)
        .as("only the first read waits")
        .isLessThan(250 * Timeline.MILLIS);
  }

  @Test
  void aCoordinatorThatMissedASchemaChangeCatchesUpWithinTheRequest() {
    cluster.write(1, Calls.put(0, 0, 7));
    network.drop = message -> message.request().hasInstallMetadata() && message.to() == 3;
    cluster.node(3).pause(6 * Timeline.SECONDS);
    cluster.change(
        Command.newBuilder()
            .setTruncateTable(TruncateTableRequest.newBuilder().setName(SimCluster.TABLE)));

    assertThat(cluster.query(3, Calls.query(0))).isEmpty();
  }

  private void writeOnlyTo(int replica, MutateRequest.Builder request) {
    network.drop = message -> message.request().hasWrite();
    cluster.write(replica, request.setConsistency(Consistency.ONE));
    network.heal();
  }
}
