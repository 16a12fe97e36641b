package io.ringstore.cli.local;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringstore.server.config.NodeConfig;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

class LocalNodeTest {
  @Test
  void theEnvironmentCannotLeadItToAnotherCluster() {
    LocalSettings settings = new LocalSettings(1, 1, 7400, false, new TreeMap<>(), List.of());
    Map<String, String> environment =
        Map.of("RINGSTORE_SEEDS", "127.0.0.1:1", "RINGSTORE_JOIN", "127.0.0.1:1");

    NodeConfig config = new LocalNode(Path.of("cluster"), 1, settings).config(environment);

    assertThat(config.seeds()).isEmpty();
    assertThat(config.join()).isEmpty();
  }
}
