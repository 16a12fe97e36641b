package io.ringstore.server;

import static io.ringstore.server.Requests.get;
import static io.ringstore.server.Requests.keyspace;
import static io.ringstore.server.Requests.put;
import static io.ringstore.server.Requests.simpleTable;
import static io.ringstore.server.TestCluster.await;
import static io.ringstore.v1.Consistency.ONE;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.util.concurrent.Uninterruptibles;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.ringstore.v1.BatchGetRequest;
import io.ringstore.v1.Call;
import io.ringstore.v1.DataServiceGrpc;
import io.ringstore.v1.MutateRequest;
import io.ringstore.v1.Result;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Clients that stall, and keep the memory that others need. */
@Timeout(300)
class SlowClientsTest {
  private static final String TABLE = "ks.t";
  private static final String MEBIBYTE = "x".repeat(1 << 20);
  private static final Duration PATIENCE = Duration.ofMillis(500);

  @AutoClose private static final TestCluster cluster = new TestCluster();
  private static TestNode node;

  @BeforeAll
  static void found() {
    node = cluster.add("request_timeout=" + PATIENCE.toMillis() + "ms");
    cluster.init(node);
    node.schema().createKeyspace(keyspace("ks", 1));
    node.schema().createTable(simpleTable(TABLE));
  }

  @Test
  void stalledUploadsMakeWay() {
    MutateRequest large = put(TABLE, 2, MEBIBYTE.repeat(14), ONE);
    var stalled =
        Stream.generate(
                () -> new SlowCall<>(node.channel(), DataServiceGrpc.getMutateMethod(), large))
            .limit(9)
            .toList();
    await("the uploads", () -> stalled.stream().allMatch(each -> each.call.isReady()));
    Uninterruptibles.sleepUninterruptibly(PATIENCE);

    await(
        "room for a write",
        () ->
            passes(
                () ->
                    patient().mutate(put(TABLE, 3, MEBIBYTE.repeat(8), ONE)).getStampMicros() > 0));

    assertThat(stalled).map(each -> each.finish().getCode()).contains(Status.Code.CANCELLED);
  }

  @Test
  void stalledReadersMakeWay() {
    patient().mutate(put(TABLE, 1, MEBIBYTE, ONE));
    List<SlowCall<?, ?>> stalled = new ArrayList<>();
    for (int i = 0; i < 2; i++) {
      stalled.add(
          SlowCall.pipeline(node.channel(), 60, Call.newBuilder().setGet(get(TABLE, 1, ONE))));
      node.awaitResults(TABLE);
    }
    Uninterruptibles.sleepUninterruptibly(PATIENCE);

    BatchGetRequest batch =
        BatchGetRequest.newBuilder()
            .addAllRequests(Collections.nCopies(30, get(TABLE, 1, ONE)))
            .build();
    await(
        "room for the reads",
        () ->
            passes(
                () ->
                    patient().batchGet(batch).getResultsList().stream().allMatch(Result::hasGet)));

    assertThat(stalled).map(each -> each.finish().getCode()).contains(Status.Code.CANCELLED);
  }

  private static DataServiceGrpc.DataServiceBlockingStub patient() {
    return node.data().withDeadlineAfter(1, TimeUnit.MINUTES);
  }

  private static boolean passes(BooleanSupplier call) {
    try {
      return call.getAsBoolean();
    } catch (StatusRuntimeException e) {
      assertThat(e.getStatus().getCode())
          .isIn(Status.Code.RESOURCE_EXHAUSTED, Status.Code.CANCELLED);
      return false;
    }
  }
}
