package io.ringstore.server;

import static io.ringstore.server.Requests.assertNotApplied;
import static io.ringstore.server.Requests.message;
import static io.ringstore.server.Requests.put;
import static io.ringstore.server.Requests.simpleTable;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.grpc.Status;
import io.grpc.stub.BlockingClientCall;
import io.ringstore.v1.Call;
import io.ringstore.v1.Consistency;
import io.ringstore.v1.DataServiceGrpc;
import io.ringstore.v1.Failure;
import io.ringstore.v1.MutateRequest;
import io.ringstore.v1.Outcome;
import io.ringstore.v1.PipelineRequest;
import io.ringstore.v1.PipelineResponse;
import io.ringstore.v1.Reason;
import io.ringstore.v1.Result;
import io.ringstore.v1.ScanRequest;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Timeout(120)
@ExtendWith(SharedCluster.class)
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class MalformedRequestsTest {
  private static final String TABLE = "ks.malformed";
  private static final String CASES =
      """
      mutate { table: 'ks.nope' KEY PUT }                                    | NOT_FOUND | UNKNOWN_TABLE | no table 'ks.nope'
      get { table: 'malformed' KEY }                                         | NOT_FOUND | UNKNOWN_TABLE | keyspace.table
      scan { table: 'a\\033[2J' }                                            | NOT_FOUND | UNKNOWN_TABLE | 'a?[2J'
      mutate { TABLE PUT }                                                   | INVALID_ARGUMENT | INVALID_KEY | partition key is (k)
      get { TABLE KEY clustering_key { int_value: 1 } }                      | INVALID_ARGUMENT | INVALID_KEY | clustering key
      get { TABLE partition_key { null_value: NULL_VALUE } }                 | INVALID_ARGUMENT | INVALID_KEY | cannot be null
      query { TABLE KEY range { lower { values { int_value: 1 } } } }        | INVALID_ARGUMENT | INVALID_KEY | clustering key
      get { TABLE partition_key { text_value: '1' } }                        | INVALID_ARGUMENT | INVALID_VALUE | column k: int takes
      mutate { TABLE KEY operations { put { columns { key: 'v' value {} } } } } | INVALID_ARGUMENT | INVALID_VALUE | no kind set
      mutate { TABLE KEY PUT operations { delete_cells { columns: 'w' } } }  | INVALID_ARGUMENT | UNKNOWN_COLUMN | operation 1
      scan { TABLE projection { columns: 'w' } }                             | INVALID_ARGUMENT | UNKNOWN_COLUMN | it has k, v
      get { TABLE KEY projection { columns: ['v', 'v'] } }                   | INVALID_ARGUMENT | INVALID_REQUEST | twice
      mutate { TABLE KEY }                                                   | INVALID_ARGUMENT | INVALID_REQUEST | no operations
      mutate { TABLE KEY PUT consistency: 99 }                               | INVALID_ARGUMENT | INVALID_REQUEST | consistency
      mutate { TABLE KEY PUT timestamp_micros: 1800000000000000000 }         | INVALID_ARGUMENT | INVALID_REQUEST | not a past time
      mutate { TABLE KEY PUT stamp_micros: 1800000000000000000 }             | FAILED_PRECONDITION | STAMP_OUT_OF_RANGE | 500 ms
      mutate { TABLE KEY operations { put { ttl_seconds: -1 } } }            | INVALID_ARGUMENT | INVALID_REQUEST | negative
      query { TABLE KEY page_size: -1 }                                      | INVALID_ARGUMENT | INVALID_REQUEST | negative
      scan { TABLE split_count: 2 split_index: 2 }                           | INVALID_ARGUMENT | INVALID_REQUEST | split_index
      scan { TABLE split_count: -1 }                                         | INVALID_ARGUMENT | INVALID_REQUEST | split_count
      scan { TABLE split_count: 65537 }                                      | INVALID_ARGUMENT | LIMIT_EXCEEDED | 65,536
      scan { TABLE page_token: 'not a token' }                               | INVALID_ARGUMENT | INVALID_PAGE_TOKEN | damaged
      query { TABLE KEY page_token: 'AQAAAAAAAAABcgAAAAEAAAAAAAAAAAAAAAAAAAAA' } | INVALID_ARGUMENT | INVALID_PAGE_TOKEN | damaged
      """;

  private TestNode node;

  @BeforeAll
  void createTable(TestCluster cluster) {
    node = cluster.node(1);
    node.schema().createTable(simpleTable(TABLE));
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = CASES)
  void aMalformedRequestGetsAPreciseStatus(
      String request, Status.Code code, Reason reason, String says) throws Exception {
    Call call =
        message(
            Call.class,
            request
                .replace("TABLE", "table: '" + TABLE + "'")
                .replace("KEY", "partition_key { int_value: 0 }")
                .replace("PUT", "operations { put {} }"));

    assertThat(refusedBothWays(call, code, reason)).contains(says);
  }

  @Test
  void anOversizeValueIsRefused() throws Exception {
    Call call =
        Call.newBuilder()
            .setMutate(put(TABLE, 0, "x".repeat((16 << 20) + 1), Consistency.ALL))
            .build();

    assertThat(refusedBothWays(call, Status.Code.INVALID_ARGUMENT, Reason.LIMIT_EXCEEDED))
        .contains("column v", "16,777,216");
  }

  @Test
  void aPageTokenFitsOnlyItsOwnRequest() throws Exception {
    node.data().mutate(put(TABLE, 2, "v", Consistency.ALL));
    node.data().mutate(put(TABLE, 3, "v", Consistency.ALL));
    ScanRequest.Builder scan = ScanRequest.newBuilder().setTable(TABLE).setPageSize(1);
    scan.setPageToken(node.data().scan(scan.build()).getNextPageToken());

    assertThat(node.data().scan(scan.build()).getRowsList()).hasSize(1);
    refusedBothWays(
        Call.newBuilder().setScan(scan.setSplitCount(2)).build(),
        Status.Code.INVALID_ARGUMENT,
        Reason.INVALID_PAGE_TOKEN);
  }

  @Test
  void aCallWithNoRequestFailsAlone() throws Exception {
    assertThat(pipelined(Call.getDefaultInstance()).getReason()).isEqualTo(Reason.INVALID_REQUEST);
  }

  @Test
  void aRefusedRetryHasAnUnknownOutcome() throws Exception {
    MutateRequest retry =
        put("ks.nope", 0, "v", Consistency.ALL).toBuilder()
            .setStampMicros(1)
            .setRetry(true)
            .build();

    assertThat(pipelined(Call.newBuilder().setMutate(retry).build()).getOutcome())
        .isEqualTo(Outcome.OUTCOME_UNKNOWN);
  }

  /** Returns the message, which is the same unary and pipelined but for any times in it. */
  @CanIgnoreReturnValue
  private String refusedBothWays(Call call, Status.Code code, Reason reason) throws Exception {
    String says =
        assertNotApplied(
            code,
            reason,
            () -> {
              switch (call.getRequestCase()) {
                case MUTATE -> node.data().mutate(call.getMutate());
                case GET -> node.data().get(call.getGet());
                case QUERY -> node.data().query(call.getQuery());
                default -> node.data().scan(call.getScan());
              }
            });
    Failure failure = pipelined(call);
    assertThat(failure.toBuilder().clearMessage().build())
        .isEqualTo(
            Failure.newBuilder()
                .setCode(code.value())
                .setReason(reason)
                .setOutcome(Outcome.NOT_APPLIED)
                .build());
    assertThat(failure.getMessage().replaceAll("\\d{16}", ""))
        .isEqualTo(says.replaceAll("\\d{16}", ""));
    assertThat(node.read(TABLE, 0, Consistency.ALL)).isNull();
    return says;
  }

  /** Sends a bad call with good ones before it, beside it and in the next frame. */
  private Failure pipelined(Call bad) throws Exception {
    Call.Builder good = Call.newBuilder().setMutate(put(TABLE, 1, "good", Consistency.QUORUM));
    BlockingClientCall<PipelineRequest, PipelineResponse> pipeline =
        DataServiceGrpc.newBlockingV2Stub(node.channel()).pipeline();
    pipeline.write(
        PipelineRequest.newBuilder()
            .addCalls(good.setId(1))
            .addCalls(bad.toBuilder().setId(2))
            .addCalls(good.setId(3))
            .build());
    pipeline.write(PipelineRequest.newBuilder().addCalls(good.setId(4)).build());
    pipeline.halfClose();

    List<Result> results = new ArrayList<>();
    while (pipeline.hasNext()) {
      results.addAll(pipeline.read().getResultsList());
    }
    results.sort(Comparator.comparingLong(Result::getId));
    assertThat(results)
        .map(result -> result.getId() + " " + result.getResponseCase())
        .containsExactly("1 MUTATE", "2 FAILURE", "3 MUTATE", "4 MUTATE");
    return results.get(1).getFailure();
  }
}
