package io.ringstore.server;

import static io.ringstore.server.Requests.assertNotApplied;
import static io.ringstore.server.Requests.get;
import static io.ringstore.server.Requests.keyspace;
import static io.ringstore.server.Requests.put;
import static io.ringstore.server.Requests.simpleTable;
import static io.ringstore.server.TestCluster.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.UnknownFieldSet;
import io.grpc.CallOptions;
import io.grpc.MethodDescriptor;
import io.grpc.Status;
import io.grpc.health.v1.HealthCheckRequest;
import io.grpc.health.v1.HealthGrpc;
import io.grpc.stub.ClientCalls;
import io.ringstore.model.failure.Limits;
import io.ringstore.v1.BatchGetRequest;
import io.ringstore.v1.BatchGetResponse;
import io.ringstore.v1.Call;
import io.ringstore.v1.Consistency;
import io.ringstore.v1.DataServiceGrpc;
import io.ringstore.v1.GetRequest;
import io.ringstore.v1.MutateRequest;
import io.ringstore.v1.MutateResponse;
import io.ringstore.v1.PipelineRequest;
import io.ringstore.v1.PipelineResponse;
import io.ringstore.v1.Reason;
import io.ringstore.v1.Result;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** One node, with more asked of it than it can hold. */
@Timeout(300)
class OverloadTest {
  private static final String TABLE = "ks.t";
  private static final String MEBIBYTE = "x".repeat(1 << 20);

  @AutoClose private final TestCluster cluster = new TestCluster();
  private TestNode node;

  @BeforeEach
  void found() {
    node = cluster.add();
    cluster.init(node);
    node.schema().createKeyspace(keyspace("ks", 1));
    node.schema().createTable(simpleTable(TABLE));
  }

  @AfterEach
  void servesAsBefore() {
    await("the requests to end", () -> node.member().bytesInFlight() == 0);
    node.data().mutate(put(TABLE, 7, MEBIBYTE, Consistency.ONE));
    assertThat(node.read(TABLE, 7, Consistency.ONE)).isEqualTo(MEBIBYTE);
  }

  @Test
  void callsPastTheBudgetAreRefusedAtOnceAndTheRestAreServed() {
    PipelineRequest.Builder frame = PipelineRequest.newBuilder();
    for (int k = 0; k < Limits.FRAME_CALLS; k++) {
      frame.addCallsBuilder().setMutate(put(TABLE, k, "v".repeat(4_000), Consistency.ONE));
    }

    List<Reason> reasons =
        SlowCall.reasons(
            new SlowCall<>(node.channel(), DataServiceGrpc.getPipelineMethod(), frame.build()));

    assertThat(reasons)
        .hasSize(Limits.FRAME_CALLS)
        .containsOnly(Reason.REASON_UNSPECIFIED, Reason.OVERLOADED);
    assertThat(Collections.frequency(reasons, Reason.REASON_UNSPECIFIED)).isBetween(6_000, 9_000);
  }

  @Test
  void clientsThatReadNoRepliesHaveFewKeptForThem() {
    node.data().mutate(put(TABLE, 1, MEBIBYTE, Consistency.ONE));
    GetRequest large = get(TABLE, 1, Consistency.ONE);
    List<SlowCall<PipelineRequest, PipelineResponse>> pipelines = new ArrayList<>();
    for (int i = 0; i < 3; i++) {
      pipelines.add(SlowCall.pipeline(node.channel(), 100, Call.newBuilder().setGet(large)));
      node.awaitResults(TABLE);
    }

    List<Integer> served = new ArrayList<>();
    for (var pipeline : pipelines) {
      List<Reason> reasons = SlowCall.reasons(pipeline);
      assertThat(reasons).hasSize(100).isSubsetOf(Reason.REASON_UNSPECIFIED, Reason.OVERLOADED);
      served.add(Collections.frequency(reasons, Reason.REASON_UNSPECIFIED));
    }

    assertThat(served).allMatch(count -> count < 70);
    assertThat(served.stream().mapToInt(count -> count).sum()).isBetween(48, 110);
  }

  @Test
  void batchesThatAreNotReadShareOneBound() {
    node.data().mutate(put(TABLE, 1, MEBIBYTE, Consistency.ONE));
    BatchGetRequest batch =
        BatchGetRequest.newBuilder()
            .addAllRequests(Collections.nCopies(50, get(TABLE, 1, Consistency.ONE)))
            .build();
    List<SlowCall<BatchGetRequest, BatchGetResponse>> batches = new ArrayList<>();
    for (int i = 0; i < 3; i++) {
      batches.add(new SlowCall<>(node.channel(), DataServiceGrpc.getBatchGetMethod(), batch));
      batches.get(i).call.halfClose();
      node.awaitResults(TABLE);
    }

    assertNotApplied(
        Status.Code.RESOURCE_EXHAUSTED,
        Reason.OVERLOADED,
        () -> node.read(TABLE, 1, Consistency.ONE));
    batches.forEach(each -> each.call.request(1));

    assertThat(batches).allMatch(each -> each.ended.join().isOk());
    assertThat(
            batches.stream()
                .flatMap(each -> each.responses.get(0).getResultsList().stream())
                .filter(Result::hasGet)
                .count())
        .isBetween(50L, 90L);
  }

  @Test
  void nothingGetsPastTheCountsOfBytesPartsAndCalls() {
    assertThatThrownBy(
            () ->
                node.data()
                    .withCompression("gzip")
                    .mutate(put(TABLE, 1, MEBIBYTE, Consistency.ONE)))
        .hasMessageContainingAll("UNIMPLEMENTED", "gzip");

    HealthCheckRequest manyParts =
        HealthCheckRequest.newBuilder()
            .setUnknownFields(UnknownFieldSet.newBuilder().addField(9, manyNumbers()).build())
            .build();
    assertNotApplied(
        Status.Code.INVALID_ARGUMENT,
        Reason.LIMIT_EXCEEDED,
        () -> HealthGrpc.newBlockingStub(node.channel()).check(manyParts));

    var pipeline =
        SlowCall.pipeline(
            node.channel(), 1, Call.newBuilder().setGet(get(TABLE, 1, Consistency.ONE)));
    pipeline.call.sendMessage(
        PipelineRequest.newBuilder()
            .addAllCalls(Collections.nCopies(Limits.FRAME_CALLS + 1, Call.getDefaultInstance()))
            .build());
    assertThat(pipeline.finish().getDescription())
        .isEqualTo("the frame has 10,001 calls; the limit is 10,000");
    assertThat(pipeline.responses)
        .flatMap(PipelineResponse::getResultsList)
        .singleElement()
        .matches(Result::hasGet);
  }

  @Test
  void largeMessagesThatArriveTogetherAreRefusedBeforeTheyAreWhole() {
    MutateRequest large = put(TABLE, 1, MEBIBYTE.repeat(15), Consistency.ONE);
    List<Future<MutateResponse>> calls =
        Stream.<Future<MutateResponse>>generate(
                () -> DataServiceGrpc.newFutureStub(node.channel()).mutate(large))
            .limit(24)
            .toList();

    List<String> outcomes = calls.stream().map(OverloadTest::outcome).toList();

    assertThat(outcomes)
        .contains("done")
        .anyMatch(outcome -> outcome.contains("receiving too many large requests"));
    assertThat(outcomes)
        .allMatch(outcome -> outcome.equals("done") || outcome.contains("overloaded"));
  }

  @Test
  void aMessageOfMillionsOfEmptyPartsIsRefusedUnparsed() {
    byte[] emptyOperations = new byte[60 << 20];
    for (int i = 0; i < emptyOperations.length; i += 2) {
      emptyOperations[i] = MutateRequest.OPERATIONS_FIELD_NUMBER << 3 | 2;
    }

    assertThat(
            assertNotApplied(
                Status.Code.INVALID_ARGUMENT,
                Reason.LIMIT_EXCEEDED,
                () -> mutateRaw(emptyOperations)))
        .contains("parts");
    Arrays.fill(emptyOperations, (byte) 0xFF);
    assertNotApplied(
        Status.Code.INVALID_ARGUMENT,
        Reason.INVALID_REQUEST,
        () -> mutateRaw(Arrays.copyOf(emptyOperations, 1 << 20)));
  }

  private void mutateRaw(byte[] message) {
    MethodDescriptor<MutateRequest, MutateResponse> method = DataServiceGrpc.getMutateMethod();
    MethodDescriptor.Marshaller<byte[]> bytes =
        new MethodDescriptor.Marshaller<>() {
          @Override
          public InputStream stream(byte[] value) {
            return new ByteArrayInputStream(value);
          }

          @Override
          public byte[] parse(InputStream stream) {
            throw new UnsupportedOperationException();
          }
        };
    ClientCalls.blockingUnaryCall(
        node.channel(),
        method.toBuilder(bytes, method.getResponseMarshaller()).build(),
        CallOptions.DEFAULT,
        message);
  }

  private static String outcome(Future<MutateResponse> call) {
    try {
      call.get();
      return "done";
    } catch (ExecutionException | InterruptedException e) {
      return e.getMessage();
    }
  }

  private static UnknownFieldSet.Field manyNumbers() {
    UnknownFieldSet.Field.Builder field = UnknownFieldSet.Field.newBuilder();
    for (int i = 0; i <= Limits.MESSAGE_PARTS; i++) {
      field.addVarint(0);
    }
    return field.build();
  }
}
