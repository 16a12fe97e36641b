package io.ringstore.cli.ring;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringstore.cli.fixture.Cli;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

class TokenCommandTest {
  private static final Path CASSANDRA_TOKENS =
      Path.of("../../coordinator/ring/src/test/resources/murmur3-tokens.tsv");

  private final Cli cli = Cli.withoutCluster();

  @Test
  void printsCassandrasTokens() throws Exception {
    List<String[]> rows =
        Files.readAllLines(CASSANDRA_TOKENS).stream()
            .filter(line -> line.matches("[0-9a-f]*\t-?\\d+"))
            .map(line -> line.split("\t", 2))
            .toList();
    String keys = String.join("\n", rows.stream().map(row -> row[0]).toList());
    assertThat(cli.withInput(keys).ok("token --hex").lines())
        .hasSize(600)
        .isEqualTo(rows.stream().map(row -> row[1]).toList());
  }

  @Test
  void textIsHashedAsUtf8FromArgumentsAndFromLines() {
    List<String> expected = cli.ok("token --hex c3a9 4061 2061").lines();
    assertThat(cli.ok("token é @a", " a").lines()).isEqualTo(expected);
    assertThat(cli.withInput("é\r\n@a\n a").ok("token").lines()).isEqualTo(expected);
  }

  @Test
  void aBadKeyIsNamedWithItsLine() {
    cli.withInput("00\nabc\n").run("token --hex").failed(2, "line 2", "abc");
  }
}
