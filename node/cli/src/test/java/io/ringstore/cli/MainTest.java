package io.ringstore.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.ringstore.cli.fixture.Cli;
import io.ringstore.cli.fixture.Run;
import io.ringstore.cli.shell.Terminal;
import io.ringstore.cluster.member.Release;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MainTest {
  private static final Pattern LISTED_COMMAND = Pattern.compile("(?m)^  ([a-z-]+)  ");

  private final Cli cli = Cli.withoutCluster();

  @Test
  void everyCommandExplainsItselfAndNamesTheGlobalOptions() {
    List<String> commands = new ArrayList<>(List.of(""));
    for (int i = 0; i < commands.size(); i++) {
      String command = commands.get(i);
      Run help = cli.ok(command + " --help");
      assertThat(help.out())
          .startsWith("Usage: ringstore" + command + " ")
          .contains("--host", "--json", "--consistency", "--yes");
      assertThat(help.lines().get(1)).as("description of%s", command).matches("[A-Z].*");
      int list = help.out().indexOf("\nCommands:");
      LISTED_COMMAND
          .matcher(list < 0 ? "" : help.out().substring(list))
          .results()
          .forEach(listed -> commands.add(command + " " + listed.group(1)));
    }
    assertThat(commands).contains(" demo", " local destroy", " table alter", " node start");
  }

  @Test
  void theVersionIsTheReleaseThatNodesReport() {
    assertThat(cli.ok("--version").lines()).containsExactly("ringstore " + Release.VERSION);
  }

  @Test
  void aMissingSubcommandShowsTheChoices() {
    Run run = cli.run("table");
    assertThat(run.status()).isEqualTo(2);
    assertThat(run.out()).isEmpty();
    assertThat(run.err()).contains("create", "truncate");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          statsu                                     | status
          query a.b --revers                         | --reverse
          get                                        | TABLE
          get a.b --consistency most                 | local-quorum
          --host a:b:c status                        | HOST:PORT
          status --host 127.0.0.1:99999              | HOST:PORT
          put a.b --ttl soon                         | 30d
          put a.b --ttl 1.5s                         | whole number
          query a.b --limit 0                        | 1 or more
          keyspace create k --rf 0                   | 1 or more
          keyspace create k --rf a=1,a=2             | twice
          table create a.b --partition-key id        | NAME:TYPE
          table create a.b --partition-key i:int:asc | clustering key
          table alter a.b                            | nothing to change
          table drop a.b                             | --yes
          repair --accept-data-loss                  | --yes
          token --partitioner md5 a                  | murmur3
          node start --set vnode=1                   | did you mean vnodes
          node start --config missing.yaml           | no such file
          """)
  void badUsageIsRefusedBeforeAnyClusterIsAsked(String command, String advice) {
    assertThat(cli.run(command).failed(2, advice).out()).isEmpty();
  }

  @Test
  void errorsEscapeWhatTheUserTyped() {
    cli.run("token --hex", "\033[2J").failed(2, "\\u001");
    assertThat(cli.run("", "a\033[2J\nb").failed(2, "a\\u001b[2J\\nb").err())
        .doesNotContain("\033");
  }

  @Test
  void anUnreachableClusterIsNamedAndTheWriteWasNotApplied() throws IOException {
    // Bound but not listening: the port is this test's own, and refuses connections.
    try (Socket reserved = new Socket()) {
      reserved.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
      String address = "127.0.0.1:" + reserved.getLocalPort();
      Cli.of(address).run("put a.b id=1").failed(1, address, "not applied");
      assertThat(Cli.of(address).run("status").failed(1, address).err()).doesNotContain("applied");
    }
  }

  @ParameterizedTest
  @CsvSource({
    "No space left on device, 1, 'error: could not write to standard output: No space left on device'",
    "Broken pipe, 141, ''"
  })
  void outputThatCannotBeWrittenIsAFailure(String cause, int status, String message) {
    OutputStream failing =
        new OutputStream() {
          @Override
          public void write(int b) throws IOException {
            throw new IOException(cause);
          }
        };
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    Terminal terminal = new Terminal(InputStream.nullInputStream(), failing, err, Map.of(), "");
    assertThat(Main.run(terminal, "token", "a")).isEqualTo(status);
    assertThat(err.toString(UTF_8).strip()).isEqualTo(message);
  }
}
