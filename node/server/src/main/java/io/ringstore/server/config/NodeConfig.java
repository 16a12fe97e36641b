package io.ringstore.server.config;

import com.google.common.net.HostAndPort;
import io.ringstore.client.wire.Sockets;
import io.ringstore.model.failure.Limits;
import io.ringstore.model.metadata.NodeRole;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A node's settings. A key is a component here and a line in {@link #read}, which gives its name,
 * default and bounds; a test then asks for it in {@code config/ringstore.yaml} and the docs.
 *
 * @param name what commands and status lines call this node
 * @param role whether it stores data, or only coordinates
 * @param dataDir where all of the node's state is kept
 * @param listen the address to bind; port 0 takes any free port
 * @param advertise the address that others dial, if it is not the bound one
 * @param httpListen the address to bind for metrics, unless they are turned off
 * @param seeds other nodes, as "host:port"
 * @param join members of a cluster that an empty node is to join
 * @param replace the dead member whose place it takes as it joins
 * @param autoReplace whether an empty node replaces a dead member of its own name
 * @param dc the node's data centre
 * @param rack the node's rack within its data centre
 * @param vnodes how many tokens the node takes when it enters a cluster
 * @param requestTimeout how long a coordinator works on a request
 * @param threads the number of event loops, and also of writers
 * @param memory for the heap, the caches and the memtables together
 * @param minFreeDisk the bytes below which it takes no writes, unless that goes by the disk's size
 * @param logDir where logs are kept and rotated, unless they go to standard error
 * @param slowRequest a request that takes longer is logged
 * @param purgeDelay the least age at which a tombstone may be purged
 * @param repairInterval the pause between comparisons with other replicas
 * @param maxHints how many missed writes are remembered; 0 turns hints off
 * @param tls the files of a secure node, which has TLS and authentication
 * @param insecure whether it may go without those where others can reach it
 */
public record NodeConfig(
    String name,
    NodeRole role,
    Path dataDir,
    HostAndPort listen,
    Optional<HostAndPort> advertise,
    Optional<HostAndPort> httpListen,
    List<String> seeds,
    List<String> join,
    Optional<String> replace,
    boolean autoReplace,
    String dc,
    String rack,
    int vnodes,
    Duration requestTimeout,
    int threads,
    Memory memory,
    Optional<Long> minFreeDisk,
    Optional<Path> logDir,
    Duration slowRequest,
    Duration purgeDelay,
    Duration repairInterval,
    int maxHints,
    Optional<TlsConfig> tls,
    boolean insecure) {

  /** How far above the port of {@code listen} that of {@code http_listen} lies by default. */
  public static final int HTTP_PORT_OFFSET = 100;

  private static final int MAX_PORT = 65_535;

  /**
   * Reads the settings. Overrides beat the environment, which beats the file.
   *
   * @param environment variables, of which those named {@code RINGSTORE_<KEY>} count
   * @param overrides each as "key=value"
   * @throws ConfigException if a key is unknown or repeated, or a value is unfit
   */
  public static NodeConfig load(
      @Nullable Path file, Map<String, String> environment, List<String> overrides) {
    return read(new Settings(file, environment, overrides));
  }

  static NodeConfig read(Settings settings) {
    Setting listen = settings.get("listen", "127.0.0.1:" + Sockets.DEFAULT_PORT);
    NodeConfig config =
        new NodeConfig(
            settings.find("name").orElseGet(NodeConfig::hostName).name(),
            settings.get("role", "storage").oneOf(NodeRole.values()),
            settings.get("data_dir", "data").path(),
            listen.localAddress(),
            settings.get("advertise", "").optionalAddress(),
            httpListen(settings.find("http_listen"), listen),
            settings.get("seeds", "").addresses(),
            settings.get("join", "").addresses(),
            settings.get("replace", "").optionalName(),
            settings.get("auto_replace", "false").flag(),
            settings.get("dc", "dc1").name(),
            settings.get("rack", "rack1").name(),
            settings.get("vnodes", "256").integer(1, Limits.VNODES),
            settings.get("request_timeout", "5s").duration("10ms", "1h"),
            settings.find("threads").map(threads -> threads.integer(1, 256)).orElse(halfTheCores()),
            new Memory(settings.get("memory", "1GiB").size("576MiB", "16TiB")),
            settings.find("min_free_disk").map(free -> free.size("16MiB", "1024TiB")),
            settings.get("log_dir", "").optionalPath(),
            settings.get("slow_request", "1s").duration("1ms", "1d"),
            settings.get("purge_delay", "1h").duration("1s", "3650d"),
            settings.get("repair_interval", "1s").duration("10ms", "30d"),
            settings.get("max_hints", "100000").integer(0, 100_000_000),
            TlsConfig.read(settings),
            settings.get("insecure", "false").flag());
    settings.refuseUnknownKeys();
    if (config.insecure() && config.tls().isPresent()) {
      throw settings.get("insecure", "false").refusal("tls_cert is set too; keep one of the two");
    }
    if (Setting.isWildcard(config.listen()) && config.advertise().isEmpty()) {
      throw listen.refusal("also set advertise, to the HOST:PORT at which others reach this node");
    }
    if (config.replace().isPresent() && config.join().isEmpty()) {
      throw settings.get("replace", "").refusal("also set join, to the address of a member");
    }
    return config;
  }

  /** Throws {@link ConfigException} if other hosts could reach an open node, unasked. */
  public void requireGuarded() {
    if (tls.isEmpty() && !insecure) {
      requireLoopback("listen", listen);
      httpListen.ifPresent(address -> requireLoopback("http_listen", address));
    }
  }

  private static void requireLoopback(String key, HostAndPort address) {
    try {
      if (!Arrays.stream(InetAddress.getAllByName(address.getHost()))
          .allMatch(InetAddress::isLoopbackAddress)) {
        throw new ConfigException(
            key
                + " is "
                + address
                + ", which other hosts can reach, but this node has no TLS and no authentication; set tls_cert, tls_key and tls_ca (`ringstore tls init` makes them), or set insecure: true to let in all who reach it");
      }
    } catch (UnknownHostException e) {
      throw new ConfigException(key + " is " + address + ", whose host is unknown");
    }
  }

  private static Optional<HostAndPort> httpListen(Optional<Setting> given, Setting listen) {
    if (given.isPresent()) {
      return given
          .filter(setting -> !setting.text().isEmpty())
          .map(setting -> setting.localAddress(Sockets.DEFAULT_PORT + HTTP_PORT_OFFSET));
    }
    HostAndPort main = listen.localAddress();
    int port = main.getPort() == 0 ? 0 : main.getPort() + HTTP_PORT_OFFSET;
    if (port > MAX_PORT) {
      throw listen.refusal("also set http_listen, whose default would be port " + port);
    }
    return Optional.of(HostAndPort.fromParts(main.getHost(), port));
  }

  private static Setting hostName() {
    try {
      return new Setting("the host name", "name", InetAddress.getLocalHost().getHostName());
    } catch (UnknownHostException e) {
      throw new ConfigException("set name: this host's own is unknown (" + e.getMessage() + ")");
    }
  }

  private static int halfTheCores() {
    return Math.max(1, Runtime.getRuntime().availableProcessors() / 2);
  }
}
