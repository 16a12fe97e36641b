package io.ringstore.server;

import static io.ringstore.server.Requests.assertNotApplied;
import static io.ringstore.server.Requests.get;
import static io.ringstore.server.Requests.keyspace;
import static io.ringstore.server.Requests.put;
import static io.ringstore.server.Requests.simpleTable;
import static io.ringstore.server.TestCluster.await;
import static org.assertj.core.api.Assertions.assertThat;

import io.grpc.CallOptions;
import io.grpc.ClientCall;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.Status;
import io.grpc.stub.ClientCalls;
import io.ringstore.v1.Call;
import io.ringstore.v1.Consistency;
import io.ringstore.v1.DataServiceGrpc;
import io.ringstore.v1.MutateRequest;
import io.ringstore.v1.MutateResponse;
import io.ringstore.v1.PipelineRequest;
import io.ringstore.v1.PipelineResponse;
import io.ringstore.v1.Reason;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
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
  void o2CallsPastTheBudgetAreRefusedAtOnceAndTheRestAreServed() {
    Pipeline pipeline = new Pipeline();
    pipeline.call.request(Integer.MAX_VALUE);

    pipeline.send(100_000, Call.newBuilder().setMutate(put(TABLE, 1, "v", Consistency.ONE)));

    await("every result", () -> pipeline.results() == 100_000);
    assertThat(pipeline.byReason.keySet())
        .containsOnly(Reason.REASON_UNSPECIFIED, Reason.OVERLOADED);
    assertThat(pipeline.byReason.get(Reason.REASON_UNSPECIFIED)).isBetween(10_000, 30_000);
  }

  @Test
  void o2AClientThatReadsNoRepliesHasFewKeptForIt() {
    node.data().mutate(put(TABLE, 1, MEBIBYTE, Consistency.ONE));
    Pipeline pipeline = new Pipeline();

    pipeline.send(1_000, Call.newBuilder().setGet(get(TABLE, 1, Consistency.ONE)));
    assertThat(node.read(TABLE, 2, Consistency.ONE)).isNull();
    await("the reads to end", () -> node.member().bytesInFlight() == 0);
    pipeline.call.request(Integer.MAX_VALUE);

    await("every result", () -> pipeline.results() == 1_000);
    assertThat(pipeline.byReason.keySet())
        .containsOnly(Reason.REASON_UNSPECIFIED, Reason.OVERLOADED);
    assertThat(pipeline.byReason.get(Reason.REASON_UNSPECIFIED)).isLessThan(100);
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

  /** Reads results only once it is told to. */
  private final class Pipeline extends ClientCall.Listener<PipelineResponse> {
    final ClientCall<PipelineRequest, PipelineResponse> call =
        node.channel().newCall(DataServiceGrpc.getPipelineMethod(), CallOptions.DEFAULT);
    final Map<Reason, Integer> byReason = new ConcurrentHashMap<>();

    Pipeline() {
      call.start(this, new Metadata());
    }

    void send(int times, Call.Builder each) {
      call.sendMessage(
          PipelineRequest.newBuilder()
              .addAllCalls(Collections.nCopies(times, each.build()))
              .build());
    }

    int results() {
      return byReason.values().stream().mapToInt(count -> count).sum();
    }

    @Override
    public void onMessage(PipelineResponse frame) {
      frame
          .getResultsList()
          .forEach(result -> byReason.merge(result.getFailure().getReason(), 1, Integer::sum));
    }
  }
}
