package io.ringstore.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.util.LogbackMDCAdapter;
import io.ringstore.server.disk.StartException;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LogSetupTest {
  private static final int FILE_BYTES = 4_000;

  private final LoggerContext logs = new LoggerContext();
  @TempDir Path root;

  @BeforeEach
  void configure() {
    logs.setMDCAdapter(new LogbackMDCAdapter());
    new LogSetup().configure(logs);
  }

  @AfterEach
  void stop() {
    logs.stop();
  }

  @Test
  void aFloodIsRotatedAndBoundedAndLeavesTheAuditLogAlone() throws IOException {
    Path directory = root.resolve("my logs (new) {1}");
    LogSetup.useDirectory(logs, directory, "db1", FILE_BYTES);
    logs.getLogger("audit").info("{\"action\":\"drop\"}");
    for (int i = 0; i < 2_000; i++) {
      logs.getLogger("io.ringstore.Some").info("line {}", i);
    }
    logs.getLogger("org.library").info("chatter");

    assertThat(directory.resolve("db1.audit.log")).hasContent("{\"action\":\"drop\"}");
    assertThat(Files.readString(directory.resolve("db1.log"))).endsWith("INFO  Some: line 1999\n");
    File[] files = directory.toFile().listFiles((parent, name) -> name.startsWith("db1.log"));
    assertThat(files)
        .hasSize(1 + LogSetup.OLD_FILES)
        .allMatch(file -> file.length() < FILE_BYTES + 100);
  }

  @Test
  void theAuditLogIsRotatedOnItsOwn() {
    LogSetup.useDirectory(logs, root, "db1", FILE_BYTES);
    for (int i = 0; i < 1_000; i++) {
      logs.getLogger("audit").info("{\"n\":1}");
    }

    assertThat(root.resolve("db1.audit.log.1")).isNotEmptyFile();
    assertThat(root.resolve("db1.log")).isEmptyFile();
  }

  @Test
  void aDirectoryThatWouldLoseLinesStopsTheStart() throws IOException {
    Files.createDirectory(root.resolve("db1.log"));
    for (Path directory : new Path[] {root, root.resolve("100%d")}) {
      assertThatThrownBy(() -> LogSetup.useDirectory(logs, directory, "db1", FILE_BYTES))
          .isInstanceOf(StartException.class)
          .hasMessageContainingAll("log_dir", directory.toString());
    }
  }
}
