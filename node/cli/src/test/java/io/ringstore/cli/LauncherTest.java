package io.ringstore.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.COPY_ATTRIBUTES;
import static org.assertj.core.api.Assertions.assertThat;

import io.ringstore.cli.fixture.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * The real scripts in a tiny checkout or release, with a Maven that counts builds and a Java that
 * echoes.
 */
class LauncherTest {
  @TempDir Path dir;
  private Path root;
  private Path source;

  @BeforeEach
  void makeCheckout() throws IOException {
    root = dir.resolve("check out");
    copyScripts(root.resolve("scripts"));
    source = Files.createDirectories(root.resolve("node/cli/src/main")).resolve("Main.java");
    Files.writeString(source, "one");
    program(
        "mvn",
        """
        echo noise
        grep -q broken node/cli/src/main/Main.java && exit 1
        echo built >>builds
        mkdir -p node/cli/target/native
        cp node/cli/src/main/Main.java node/cli/target/ringstore-cli.jar
        printf %s "$PWD/builds" >node/cli/target/runtime.classpath
        """);
    program(
        "java",
        """
        case $* in
          -Xshare:dump*) touch classes.jsa ;;
          *DumpLoadedClassList*) touch 1.classes ;;
          *bad*--print-jvm-flags) exit 2 ;;
          *--help*--print-jvm-flags) echo Usage ;;
          *--print-jvm-flags) echo -Xmx5 -Xmn1 ;;
          *) printf '%s\\n' "$CLASSPATH" "$LC_ALL" "$MALLOC_ARENA_MAX" "$@" ;;
        esac
        """);
  }

  @Test
  void runsThroughALinkFromAnywhereAndKeepsTheBuildOffStandardOutput() throws Exception {
    Path link = Files.createSymbolicLink(dir.resolve("link"), root.resolve("scripts/ring-status"));
    Run run = finish(start(link, Map.of("LC_ALL", "C"), "--keyspace", "a b", "")).succeeded();
    assertThat(run.lines())
        .contains("C.UTF-8")
        .doesNotContain("noise")
        .endsWith("io.ringstore.cli.Main", "status", "--keyspace", "a b", "");
  }

  @Test
  void buildsOnceForEachChangeAndLeavesEarlierJarsAsTheyWere() throws Exception {
    Path firstJar = jar(ringstore("get"));
    ringstore("get");
    assertThat(builds()).isEqualTo(1);

    Files.writeString(source, "two");
    assertThat(jar(ringstore("get"))).hasContent("two");
    assertThat(builds()).isEqualTo(2);
    assertThat(firstJar).hasContent("one");
  }

  @Test
  void anOldBuildIsRemovedOnlyWhenNoProcessNamesIt() throws Exception {
    Path used = jar(ringstore("get"));
    Process node = new ProcessBuilder("sh", "-c", "read line", used.toString()).start();
    try {
      Files.writeString(source, "two");
      Path unused = jar(ringstore("get"));
      for (String next : List.of("three", "four")) {
        Files.writeString(source, next);
        ringstore("get");
      }
      assertThat(used).exists();
      assertThat(unused).doesNotExist();
    } finally {
      node.destroyForcibly();
    }
  }

  @Test
  void commandsThatStartTogetherShareOneBuild() throws Exception {
    List<Process> commands = new ArrayList<>();
    for (int i = 0; i < 4; i++) {
      commands.add(start(root.resolve("scripts/ringstore"), Map.of(), "get"));
    }
    for (Process command : commands) {
      assertThat(jar(finish(command).succeeded())).hasContent("one");
    }
    assertThat(builds()).isEqualTo(1);
  }

  @Test
  void aFailedBuildRunsNothing() throws Exception {
    Files.writeString(source, "broken");
    Run run = finish(start(root.resolve("scripts/ringstore"), Map.of(), "get"));
    assertThat(run.status()).isEqualTo(1);
    assertThat(run.out()).isEmpty();
    assertThat(run.err()).contains("the build failed");
  }

  @Test
  void theCommandChoosesTheJvmFlagsPastAnyGlobalOption() throws Exception {
    String quickCompiler = "-XX:TieredStopAtLevel=1";
    assertThat(ringstore("--host", "load", "get").lines()).contains(quickCompiler);
    assertThat(ringstore("--host", "h", "--json", "load").lines()).doesNotContain(quickCompiler);

    Map<String, String> tuned = Map.of("RINGSTORE_JAVA_OPTS", "-Xmx2g -XX:+UseG1GC");
    Run node = finish(start(root.resolve("scripts/ringstore"), tuned, "node", "--yes", "start"));
    assertThat(node.lines())
        .containsSubsequence("2", "-XX:+ExitOnOutOfMemoryError", "-Xmx2g", "-XX:+UseG1GC")
        .doesNotContain(quickCompiler, "-XX:+UseParallelGC");
  }

  @Test
  void aNodeGetsTheHeapOfItsSettingsAndBadOnesStartNothing() throws Exception {
    assertThat(ringstore("node", "start").lines()).containsSequence("-Xmx5", "-Xmn1");
    assertThat(ringstore("node", "start", "--help").lines()).doesNotContain("Usage");

    Run bad = finish(start(root.resolve("scripts/ringstore"), Map.of(), "node", "start", "bad"));
    assertThat(bad.status()).isEqualTo(2);
    assertThat(bad.out()).isEmpty();
  }

  @Test
  void aReleaseRunsFromItsJarsAndHasAClassArchiveOnceItIsPrepared() throws Exception {
    Path release = dir.toRealPath().resolve("a release");
    copyScripts(release.resolve("bin"));
    Path lib = Files.createDirectories(release.resolve("lib"));
    Path jar = Files.writeString(lib.resolve("ringstore-cli.jar"), "one");
    Path other = Files.createFile(lib.resolve("other.jar"));
    Path command = release.resolve("bin/ringstore");
    String archive = "-XX:SharedArchiveFile=" + release.resolve("cache");

    Run plain = finish(start(command, Map.of(), "get")).succeeded();
    assertThat(plain.lines())
        .contains(other + ":" + jar, "-Djava.library.path=" + lib.resolve("native"));
    assertThat(plain.out()).doesNotContain("SharedArchiveFile");
    assertThat(release.resolve("cache")).doesNotExist();

    finish(start(release.resolve("bin/ringstore-prepare"), Map.of())).succeeded();
    assertThat(finish(start(command, Map.of(), "get")).out()).contains(archive);

    Files.writeString(jar, "two");
    assertThat(finish(start(command, Map.of(), "get")).out()).doesNotContain(archive);
    assertThat(finish(start(command, Map.of(), "local", "up")).out()).contains(archive);
  }

  @Test
  void anOldJavaIsNamed() throws Exception {
    Files.writeString(dir.resolve("release"), "JAVA_VERSION=\"11.0.2\"\n");

    Run run = finish(start(root.resolve("scripts/ringstore"), Map.of(), "get"));

    assertThat(run.status()).isEqualTo(1);
    assertThat(run.err()).contains("is Java 11.0.2; install Java 17");
  }

  private static void copyScripts(Path to) throws IOException {
    Path from = Path.of(System.getProperty("ringstore.scripts"));
    for (String folder : List.of("", "lib")) {
      Path target = Files.createDirectories(to.resolve(folder));
      try (Stream<Path> files = Files.list(from.resolve(folder))) {
        for (Path file : files.filter(Files::isRegularFile).toList()) {
          Files.copy(file, target.resolve(file.getFileName()), COPY_ATTRIBUTES);
        }
      }
    }
  }

  private void program(String name, String script) throws IOException {
    Path file = Files.createDirectories(dir.resolve("bin")).resolve(name);
    Files.writeString(file, "#!/bin/sh\n" + script);
    Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwx------"));
  }

  private Run ringstore(String... args) throws Exception {
    return finish(start(root.resolve("scripts/ringstore"), Map.of(), args)).succeeded();
  }

  private Process start(Path script, Map<String, String> variables, String... args)
      throws IOException {
    ProcessBuilder builder = new ProcessBuilder(script.toString()).directory(dir.toFile());
    builder.command().addAll(List.of(args));
    builder.environment().clear();
    builder.environment().put("PATH", dir.resolve("bin") + ":" + System.getenv("PATH"));
    builder.environment().putAll(variables);
    return builder.start();
  }

  private static Run finish(Process process) throws Exception {
    String out = new String(process.getInputStream().readAllBytes(), UTF_8);
    String err = new String(process.getErrorStream().readAllBytes(), UTF_8);
    return new Run(process.waitFor(), out, err);
  }

  private static Path jar(Run run) {
    return Path.of(run.lines().get(0)).resolveSibling("ringstore-cli.jar");
  }

  private int builds() throws IOException {
    return Files.readAllLines(root.resolve("builds")).size();
  }
}
