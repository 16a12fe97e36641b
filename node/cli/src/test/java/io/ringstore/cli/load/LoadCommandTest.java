package io.ringstore.cli.load;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.ringstore.cli.fixture.Cli;
import io.ringstore.cli.fixture.EmbeddedCluster;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LoadCommandTest {
  private static EmbeddedCluster cluster;

  @BeforeAll
  static void start(@TempDir Path dir) {
    cluster = EmbeddedCluster.start(dir, 1);
  }

  @AfterAll
  static void stop() {
    cluster.close();
  }

  /** One workload for each layout of the table. */
  @ParameterizedTest
  @ValueSource(strings = {"a", "e"})
  void createsItsTableAndVerifiesEveryRow(String workload) {
    JsonNode result =
        cluster
            .cli()
            .ok("load --verify --json --seconds 1 --rows 300 --in-flight 8 --workload", workload)
            .json();

    assertThat(result.get("operations").asLong()).isPositive();
    assertThat(result.get("verified").asLong()).isGreaterThanOrEqualTo(300);
    assertThat(result.get("lost").asLong()).isZero();
  }

  @Test
  void leavesSomeoneElsesTableAlone() {
    Cli cli = cluster.cli();
    cli.ok("keyspace create shop --rf 1");
    cli.ok("table create shop.narrow --partition-key id:bigint --column note:text");

    cli.run("load --keyspace shop").failed(2, "shop.narrow", "--keyspace");
  }

  @Test
  void refusesANumberOutOfRange() {
    Cli.withoutCluster().run("load --in-flight 0").failed(2, "--in-flight must be from 1");
  }
}
