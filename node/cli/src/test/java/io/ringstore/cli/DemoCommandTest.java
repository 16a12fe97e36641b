package io.ringstore.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringstore.cli.fixture.ProcessCluster;
import io.ringstore.cli.fixture.Run;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class DemoCommandTest {
  @Test
  void survivesACrashAndLeavesNothingBehind() {
    Run demo = ProcessCluster.CLI.ok("demo");

    assertThat(demo.out())
        .containsSubsequence("Killed node2", "honey", "teapot, blue", "\nDN  node2", "\nUN  node2");
    String destroy =
        demo.lines().stream().filter(l -> l.contains("destroy")).findAny().orElseThrow();
    String dir = destroy.substring(destroy.indexOf("--dir ") + "--dir ".length());
    assertThat(Path.of(dir)).doesNotExist();
    assertThat(ProcessHandle.current().descendants())
        .noneMatch(child -> child.info().commandLine().orElse("").contains(dir));
  }
}
