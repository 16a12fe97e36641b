package io.ringstore.cli.placement;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import io.ringstore.cli.fixture.Cli;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CompareCommandTest {
  private final Cli cli = Cli.withoutCluster();

  @TempDir Path dir;

  @Test
  void aFourthNodeMovesThreeQuartersUnderModuloAndAQuarterOnTheRing() {
    JsonNode result = cli.ok("placement compare --nodes 3 --add 1 --json").json();
    Map<String, Double> moved = figures(result, "moved");

    assertThat(result.get("ideal_moved").asDouble()).isEqualTo(0.25);
    assertThat(moved.get("modulo")).isCloseTo(0.75, within(0.005));
    assertThat(moved.get("ring-100")).isCloseTo(0.25, within(0.03));
    assertThat(moved.get("ring-256")).isCloseTo(0.25, within(0.03));
    assertThat(moved.get("ringstore")).isCloseTo(0.25, within(0.005));
    assertThat(moved.get("redis-slots")).isCloseTo(0.25, within(0.005));

    Map<String, Double> needless = figures(result, "moved_needlessly");
    assertThat(needless.remove("modulo")).isCloseTo(0.5, within(0.005));
    assertThat(needless.remove("envoy")).isPositive();
    assertThat(needless.values()).hasSize(5).containsOnly(0.0);

    Map<String, Double> fullest = figures(result, "fullest_after");
    assertThat(fullest.get("ringstore")).isBetween(1.0, 1.01);
    assertThat(fullest.get("ring-1")).isGreaterThan(fullest.get("ring-256"));
  }

  @Test
  void removingMovesTheKeysOfTheLastNodes() {
    String keys = IntStream.range(0, 500).mapToObj(i -> "k" + i).collect(joining("\n"));
    JsonNode result =
        cli.withInput(keys).ok("placement compare --nodes 5 --remove 2 --keys - --json").json();

    assertThat(result.get("nodes_after").asInt()).isEqualTo(3);
    for (int row = 1; row <= 5; row++) {
      JsonNode placement = result.get("placements").get(row);
      JsonNode before = placement.get("keys_before");
      assertThat(placement.get("moved").asDouble())
          .isEqualTo((before.get(3).asInt() + before.get(4).asInt()) / 500.0);
    }
  }

  @Test
  void theTableHasARowWithBarsForEachPlacement() {
    List<String> lines =
        cli.withInput("{a}1\n{a}2\n{a}1\n")
            .ok("placement compare --nodes 1 --add 2 --remove 1 --keys -")
            .lines();

    assertThat(lines.get(0))
        .isEqualTo(
            "2 keys (3 with repeats), from 1 to 2 nodes. To stay even, at least 100.0% must move.");
    assertThat(lines.subList(3, 10)).allMatch(line -> line.matches(".* 100.0%  █{16} +0.0%"));
    // The keys share a hash tag, so one of the two nodes has both.
    assertThat(lines.get(8)).matches("Redis slots +\\+0.0% +\\+100.0%  █{16} .*");
  }

  @Test
  void aFileAsPeopleSaveItGivesTheSameResultAsACleanOne() throws IOException {
    JsonNode clean = compare("ann\né 😀\n bob\n".getBytes(UTF_8));
    String odd = "\ufeffann\r\n\r\n \t\r\né 😀\rann\n\ufeffann\n bob";

    assertThat(clean.get("keys").asInt()).isEqualTo(3);
    for (byte[] bytes :
        List.of(odd.getBytes(UTF_8), odd.getBytes(UTF_16LE), odd.getBytes(UTF_16BE))) {
      JsonNode result = compare(bytes);
      assertThat(result.get("keys_read").asInt()).isEqualTo(5);
      assertThat(result.get("placements")).isEqualTo(clean.get("placements"));
    }
  }

  @Test
  void aFileWithoutUsableKeysIsRefused() throws IOException {
    String command = "placement compare --keys";
    cli.run(command, file(new byte[0])).failed(2, "has no keys");
    cli.run(command, file("\ufeff\r\n\n".getBytes(UTF_8))).failed(2, "has no keys");
    cli.run(command, file("café\n".getBytes(ISO_8859_1))).failed(2, "is not UTF-8");
    cli.run(command, file("ann".getBytes(UTF_16LE))).failed(2, "zero byte on line 1");
    cli.withInput("a\r\n" + "é".repeat(40_000)).run(command, "-").failed(2, "line 2", "65535");
    cli.run(command, dir).failed(2, "is a directory");
    cli.run(command, dir.resolve("absent")).failed(2, "no such file");
  }

  @ParameterizedTest
  @CsvSource({
    "--nodes 0, at least 1",
    "--remove -1, negative",
    "--add 51, the limit is 50",
    "--nodes 1000, the limit is 1000",
    "--nodes 2147483647, the limit is 1000",
    "--remove 4 --add 5, cannot remove 4 of 3",
    "--remove 3, no node would be left"
  })
  void anImpossibleChangeIsRefusedBeforeKeysAreRead(String options, String message) {
    cli.run("placement compare --keys - " + options).failed(2, message);
  }

  private JsonNode compare(byte[] content) throws IOException {
    return cli.ok("placement compare --nodes 2 --add 0 --json --keys", file(content)).json();
  }

  private Path file(byte[] content) throws IOException {
    return Files.write(dir.resolve("keys.txt"), content);
  }

  private static Map<String, Double> figures(JsonNode result, String field) {
    Map<String, Double> figures = new LinkedHashMap<>();
    for (JsonNode placement : result.get("placements")) {
      figures.put(placement.get("name").asText(), placement.get(field).asDouble());
    }
    return figures;
  }
}
