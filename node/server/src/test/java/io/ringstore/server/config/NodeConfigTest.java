package io.ringstore.server.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.net.HostAndPort;
import io.ringstore.model.metadata.NodeRole;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class NodeConfigTest {
  private static final Map<String, String> NAMED = Map.of("RINGSTORE_NAME", "n1");

  @TempDir Path dir;

  @Test
  void everyKeyReachesItsComponent() throws IOException {
    Path file =
        file(
            """
            name: db1
            data_dir: /srv/my data
            listen: "[::]:0"
            advertise: db1.example
            http_listen: 10.0.0.5
            seeds:
              - db2.example:7401
              - "[::1]"
              - db2.example:7401
            dc: zürich
            rack: 010
            vnodes: 16
            request_timeout: 250ms
            threads: 3
            memory: 2GiB
            role: Coordinator
            purge_delay: 2s
            repair_interval: 1m
            max_hints: 0
            """);

    assertThat(NodeConfig.load(file, Map.of(), List.of()))
        .isEqualTo(
            new NodeConfig(
                "db1",
                NodeRole.COORDINATOR,
                Path.of("/srv/my data"),
                HostAndPort.fromParts("::", 0),
                Optional.of(HostAndPort.fromParts("db1.example", 7400)),
                Optional.of(HostAndPort.fromParts("10.0.0.5", 7500)),
                List.of("db2.example:7401", "[::1]:7400"),
                List.of(),
                Optional.empty(),
                false,
                "zürich",
                "010",
                16,
                Duration.ofMillis(250),
                3,
                new Memory(2L << 30),
                Optional.empty(),
                Optional.empty(),
                Duration.ofSeconds(1),
                Duration.ofSeconds(2),
                Duration.ofMinutes(1),
                0,
                Optional.empty(),
                false));
  }

  @ParameterizedTest
  @CsvSource({"listen=db1:9000, db1:9100", "listen=[::1]:0, [::1]:0", "http_listen=,"})
  void httpFollowsListenUnlessItIsTurnedOff(String override, String address) {
    assertThat(NodeConfig.load(null, NAMED, List.of(override)).httpListen())
        .isEqualTo(Optional.ofNullable(address).map(HostAndPort::fromString));
  }

  @Test
  void overridesBeatTheEnvironmentWhichBeatsTheFile() throws IOException {
    NodeConfig config =
        NodeConfig.load(
            file("name: file\ndc: file\nrack: file\nseeds: [a:1]"),
            Map.of("RINGSTORE_DC", "environment", "RINGSTORE_RACK", "environment"),
            List.of("rack=override", "seeds="));

    assertThat(List.of(config.name(), config.dc(), config.rack()))
        .containsExactly("file", "environment", "override");
    assertThat(config.seeds()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"", "# nothing\n", "---\n", "\uFEFFdc: dc1\r\nseeds:\r\nadvertise: ~\r\n"})
  void filesThatChangeNothingGiveTheDefaults(String yaml) throws IOException {
    assertThat(NodeConfig.load(file(yaml), NAMED, List.of()))
        .isEqualTo(NodeConfig.load(null, NAMED, List.of()));
  }

  @ParameterizedTest
  @ValueSource(strings = {"HOST", "JAVA_OPTS", "HOME", "DIR", "TOKEN", "PORT", "SERVICE_HOST"})
  void otherProgramsVariablesAreIgnored(String suffix) {
    assertThat(NodeConfig.load(null, Map.of("RINGSTORE_" + suffix, "x"), List.of("name=n1")))
        .isEqualTo(NodeConfig.load(null, NAMED, List.of()));
  }

  @Test
  void aMisspeltVariableIsRefused() {
    assertThatThrownBy(
            () -> NodeConfig.load(null, Map.of("RINGSTORE_DATADIR", "x"), List.of("name=n1")))
        .hasMessage("RINGSTORE_DATADIR: unknown variable; did you mean RINGSTORE_DATA_DIR?");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          dc: a;memroy: 1GiB    | :2: unknown key "memroy"; did you mean memory?
          role: witness             | :1: role is "witness": expected storage or coordinator
          dataDir: x                | :1: unknown key "dataDir"; did you mean data_dir?
          colour: red               | :1: unknown key "colour"; the keys are listen, name,
          dc: a;rack: r;dc: b       | :3: dc is "b": it is already set to "a" by
          ;vnodes: many             | :2: vnodes is "many": expected a whole number from 1 to 4096
          data_dir:                 | :1: data_dir is "": expected a path
          dc: [a, b]                | :1: dc is "a,b": expected up to 128 letters
          listen:;  port: 1         | :1: "listen" cannot hold nested settings
          seeds: &loop [*loop]      | :1: "seeds" cannot hold nested settings
          dc:east                   | :1: expected "key: value", with a space after the colon
          dc: a;  rack: b           | :2: not valid YAML: mapping values are not allowed here
          listen: 0.0.0.0:7400      | :1: listen is "0.0.0.0:7400": also set advertise
          """)
  void aMistakeInTheFileNamesItsLine(String lines, String message) throws IOException {
    Path file = file(lines.replace(';', '\n'));

    assertThatThrownBy(() -> NodeConfig.load(file, NAMED, List.of()))
        .isInstanceOf(ConfigException.class)
        .hasMessageStartingWith(file + message);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          purge_delay            | --set "purge_delay": expected key=value
          purge_delay=10         | --set: purge_delay is "10": expected a duration with a unit
          purge_delay=999ms      | --set: purge_delay is "999ms": expected at least 1s
          request_timeout=2h     | --set: request_timeout is "2h": expected at most 1h
          memory=256             | --set: memory is "256": expected at least 576MiB
          max_hints=-1           | --set: max_hints is "-1": expected a whole number from 0
          data_dir=~/db          | --set: data_dir is "~/db": '~' is not expanded
          listen=:7400           | --set: listen is ":7400": expected HOST:PORT
          listen=7400            | --set: listen is "7400": expected HOST:PORT
          listen=a:70000         | --set: listen is "a:70000": expected HOST:PORT
          listen=a:65500         | --set: listen is "a:65500": also set http_listen
          advertise=[::]:7400    | --set: advertise is "[::]:7400": nobody can connect to a wildcard
          seeds=a:1,b:0          | --set: seeds is "b:0": nobody can connect to port 0
          seeds=http://a:1       | --set: seeds is "http://a:1": expected HOST:PORT
          name=a\033[2Jb         | --set: name is "a?[2Jb": expected up to 128 letters
          """)
  void aMistakeInAnOverrideNamesTheKeyAndTheValue(String override, String message) {
    assertThatThrownBy(() -> NodeConfig.load(null, NAMED, List.of(override)))
        .isInstanceOf(ConfigException.class)
        .hasMessageStartingWith(message);
  }

  @Test
  void anOverrideMayNotBeRepeated() {
    assertThatThrownBy(() -> NodeConfig.load(null, NAMED, List.of("dc=a", "dc=b")))
        .hasMessage("--set: dc is \"b\": it is already set to \"a\" by --set");
  }

  @Test
  void anUnreadableFileIsNamed() throws IOException {
    Path missing = dir.resolve("missing.yaml");
    Path binary = Files.write(dir.resolve("binary.yaml"), new byte[] {(byte) 0xff, (byte) 0xfe});

    assertThatThrownBy(() -> NodeConfig.load(missing, NAMED, List.of()))
        .hasMessage(missing + ": no such file");
    assertThatThrownBy(() -> NodeConfig.load(binary, NAMED, List.of()))
        .hasMessage(binary + ": not UTF-8 text");
    assertThatThrownBy(() -> NodeConfig.load(dir, NAMED, List.of()))
        .hasMessageStartingWith(dir + ": cannot be read");
  }

  private Path file(String yaml) throws IOException {
    return Files.writeString(dir.resolve("ringstore.yaml"), yaml);
  }
}
