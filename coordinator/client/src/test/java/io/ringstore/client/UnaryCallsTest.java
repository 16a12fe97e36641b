package io.ringstore.client;

import static io.ringstore.client.ScriptedCluster.failureOf;
import static org.assertj.core.api.Assertions.assertThat;

import io.ringstore.client.wire.FailureStatus;
import io.ringstore.model.failure.Failures;
import io.ringstore.v1.Cluster;
import io.ringstore.v1.GetTableRequest;
import io.ringstore.v1.Outcome;
import io.ringstore.v1.Reason;
import io.ringstore.v1.TruncateTableRequest;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class UnaryCallsTest {
  private static final GetTableRequest READ = GetTableRequest.getDefaultInstance();
  private static final TruncateTableRequest TRUNCATE = TruncateTableRequest.getDefaultInstance();

  @RegisterExtension final ScriptedCluster cluster = new ScriptedCluster();

  private ScriptedNode first;
  private ScriptedNode second;

  @BeforeEach
  void startNodesThatAreInNoCluster() throws Exception {
    cluster.start("east", "east");
    cluster.metadata = Cluster.getDefaultInstance();
    first = cluster.node(0);
    second = cluster.node(1);
  }

  @Test
  void aChangeGoesPastANodeThatItNeverReached() throws Exception {
    first.stop();

    schema().truncateTable(TRUNCATE);

    assertThat(second.schemaCalls).hasValue(1);
  }

  @Test
  void aChangeIsNotSentToANodeThatHasNeverAnswered() {
    first.frozen = true;

    schema().truncateTable(TRUNCATE);

    assertThat(first.schemaCalls).hasValue(0);
    assertThat(second.schemaCalls).hasValue(1);
  }

  @Test
  void aChangeWhoseReplyIsLostIsNotRepeated() {
    cluster.nodes.forEach(node -> node.schemaScript = answer -> node.crash());

    RingstoreException failure = failureOf(() -> schema().truncateTable(TRUNCATE));

    assertThat(failure.outcome()).isEqualTo(Outcome.OUTCOME_UNKNOWN);
    assertThat(first.schemaCalls.get() + second.schemaCalls.get()).isEqualTo(1);
  }

  @Test
  void aReadMovesOnFromANodeThatFreezes() {
    first.schemaScript = answer -> first.frozen = true;

    schema().getTable(READ);

    assertThat(second.schemaCalls).hasValue(1);
  }

  @Test
  void aNodesRefusalOutranksAnUnreachableNode() throws Exception {
    first.schemaScript =
        answer ->
            answer.onError(
                FailureStatus.toException(Failures.notApplied(Reason.NOT_INITIALIZED, "not yet")));
    second.stop();

    RingstoreException failure = failureOf(() -> schema().truncateTable(TRUNCATE));

    assertThat(failure).hasMessage("not yet");
    assertThat(failure.outcome()).isEqualTo(Outcome.NOT_APPLIED);
  }

  private SchemaClient schema() {
    return cluster
        .client(settings -> settings.contactPoints(first.address(), second.address()))
        .schema();
  }
}
