package io.ringstore.server;

import static io.ringstore.server.Requests.keyspace;
import static io.ringstore.server.Requests.put;
import static io.ringstore.server.Requests.simpleTable;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ringstore.v1.Consistency;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(300)
class WitnessTest {
  @AutoClose private final TestCluster cluster = new TestCluster();

  @Test
  void withAWitnessTheMetadataOutlivesOneOfTwoDataCentres() {
    TestNode east = cluster.add("dc=east");
    TestNode west = cluster.add("dc=west");
    TestNode witness = cluster.add("dc=third", "role=coordinator");
    cluster.init(east);
    east.schema().createKeyspace(keyspace("ks", 1));

    cluster.stop(east);
    west.schema().createTable(simpleTable("ks.t"));
    witness.data().mutate(put("ks.t", 1, "kept", Consistency.ONE));

    assertThat(witness.read("ks.t", 1, Consistency.ONE)).isEqualTo("kept");
    assertThat(west.status()).map(node -> node.getLoad().getRows()).containsExactly(0L, 1L, 0L);

    witness.stop();
    TestNode changed = new TestNode(witness.name, witness.directory, List.of("dc=third"));
    assertThatThrownBy(changed::start).hasMessageContaining("with role coordinator, not storage");
  }
}
