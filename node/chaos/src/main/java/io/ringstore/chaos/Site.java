package io.ringstore.chaos;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.ringstore.cli.Main;
import io.ringstore.cli.shell.Terminal;
import io.ringstore.client.ClientBuilder;
import io.ringstore.client.Credentials;
import io.ringstore.client.RingstoreClient;
import io.ringstore.server.tls.TlsDirectory;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;

/** The hosts of a secure cluster, and the ways to reach it. Only one thread adds and destroys. */
final class Site {
  /** What the {@code ringstore} command did. */
  record Outcome(int status, String output) {
    @CanIgnoreReturnValue
    Outcome succeeded() {
      if (status != 0) {
        throw new AssertionError("a command exited with status " + status + ":\n" + output);
      }
      return this;
    }
  }

  /** Short, so that tombstones go while a replica that missed them is still away, if they can. */
  private static final String PURGE_DELAY = "4s";

  private static final long SUPERVISION_MILLIS = 250;

  private final Path dir;
  private final Map<String, String> environment;
  private final TlsDirectory tls;
  private final List<Host> hosts = new CopyOnWriteArrayList<>();
  private final List<Host> everyHost = new CopyOnWriteArrayList<>();

  /** Every node gets {@code environment}. */
  Site(Path dir, Map<String, String> environment) throws IOException {
    this.dir = dir;
    this.environment = environment;
    Network.startRouter();
    tls = new TlsDirectory(dir.resolve("tls"));
    tls.create();
  }

  /** Those that have not been destroyed, oldest first. */
  List<Host> hosts() {
    return new ArrayList<>(hosts);
  }

  String addresses() {
    return String.join(",", contactPoints());
  }

  /** A new host, whose node is started by {@link #superviseForGood}. */
  @CanIgnoreReturnValue
  Host add(Map<String, String> ownSettings) throws IOException, InterruptedException {
    int number = everyHost.size() + 1;
    String name = Host.nameOf(number);
    tls.add(name, List.of(Network.ipOf(number)), TlsDirectory.DEFAULT_LIFE);
    Map<String, String> settings = new HashMap<>(TlsDirectory.settings(tls.of(name)));
    settings.put("purge_delay", PURGE_DELAY);
    settings.putAll(ownSettings);
    Host host = new Host(number, dir.resolve(name), settings, environment);
    hosts.add(host);
    everyHost.add(host);
    return host;
  }

  void destroy(Host host) throws IOException, InterruptedException {
    hosts.remove(host);
    host.destroy();
  }

  void superviseForGood() throws IOException, InterruptedException {
    while (true) {
      for (Host host : hosts) {
        host.supervise();
      }
      Thread.sleep(SUPERVISION_MILLIS);
    }
  }

  void dismantle() throws IOException, InterruptedException {
    for (Host host : everyHost) {
      host.dismantle();
    }
  }

  ClientBuilder client() throws IOException {
    return RingstoreClient.builder()
        .contactPoints(contactPoints())
        .credentials(Credentials.of(tls.ca(), Files.readString(tls.adminToken())));
  }

  /** Runs the {@code ringstore} command, in this process, with {@code words} split at spaces. */
  Outcome ringstore(String words) {
    ByteArrayOutputStream output = new ByteArrayOutputStream();
    Map<String, String> variables =
        Map.of(
            "RINGSTORE_HOST", addresses(),
            "RINGSTORE_CA", tls.ca().toString(),
            "RINGSTORE_TOKEN_FILE", tls.adminToken().toString());
    int status =
        Main.run(
            new Terminal(InputStream.nullInputStream(), output, output, variables, ""),
            Splitter.on(' ').splitToStream(words).toArray(String[]::new));
    return new Outcome(status, output.toString(UTF_8).strip());
  }

  private List<String> contactPoints() {
    return hosts.stream().map(host -> Host.addressOf(host.number)).toList();
  }
}
