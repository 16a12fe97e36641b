package io.ringstore.cli.shell;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import io.ringstore.client.ClientBuilder;
import io.ringstore.client.Credentials;
import io.ringstore.client.RingstoreClient;
import io.ringstore.client.wire.Addresses;
import io.ringstore.client.wire.Sockets;
import io.ringstore.v1.Consistency;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.TypeConversionException;

/**
 * The options that every command takes, before or after its name. They are mixed into the top
 * command and inherited, so a subcommand asks for this object in its constructor.
 */
public final class GlobalOptions {
  private static final String LEVELS = "one, quorum, all, local-one, local-quorum or each-quorum";

  private final Terminal terminal;

  @Option(
      names = "--host",
      paramLabel = "H:P[,H:P]",
      scope = ScopeType.INHERIT,
      order = 900,
      description = "Contact points. Default: RINGSTORE_HOST, else 127.0.0.1:7400.")
  private @Nullable String host;

  @Option(
      names = "--consistency",
      paramLabel = "LEVEL",
      converter = LevelConverter.class,
      scope = ScopeType.INHERIT,
      order = 901,
      description = LEVELS + ". Default: quorum.")
  private Consistency consistency = Consistency.QUORUM;

  @Option(
      names = "--json",
      scope = ScopeType.INHERIT,
      order = 902,
      description = "Print JSON, one object a line.")
  private boolean json;

  @Option(
      names = {"-y", "--yes"},
      scope = ScopeType.INHERIT,
      order = 903,
      description = "Skip the question that a destructive command asks.")
  private boolean yes;

  @Option(
      names = "--ca",
      paramLabel = "FILE",
      scope = ScopeType.INHERIT,
      order = 904,
      description = "A secure cluster's CA certificate. Default: RINGSTORE_CA.")
  private @Nullable String ca;

  @Option(
      names = "--token-file",
      paramLabel = "FILE",
      scope = ScopeType.INHERIT,
      order = 905,
      description = "Its token. Default: RINGSTORE_TOKEN_FILE, or the token in RINGSTORE_TOKEN.")
  private @Nullable String tokenFile;

  @Option(
      names = "--via-proxy",
      scope = ScopeType.INHERIT,
      order = 906,
      description = "Talk only to --host, never to members. Also RINGSTORE_VIA_PROXY=true.")
  private boolean viaProxy;

  @Option(
      names = "--affinity-key",
      paramLabel = "KEY",
      scope = ScopeType.INHERIT,
      order = 907,
      description = "Use the one coordinator that this key hashes to, as Envoy would.")
  private @Nullable String affinityKey;

  public GlobalOptions(Terminal terminal) {
    this.terminal = terminal;
  }

  /** A client of the contact points. The caller closes it. */
  public RingstoreClient connect() {
    return clientBuilder().build();
  }

  /** For a client with further settings. */
  public ClientBuilder clientBuilder() {
    ClientBuilder builder =
        RingstoreClient.builder()
            .contactPoints(hosts())
            .credentials(credentials())
            .tokenAware(!isViaProxy());
    try {
      return affinityKey == null ? builder : builder.affinityKey(affinityKey);
    } catch (IllegalArgumentException e) {
      throw new UsageException(String.valueOf(e.getMessage()), e);
    }
  }

  private boolean isViaProxy() {
    String given = terminal.environment().getOrDefault("RINGSTORE_VIA_PROXY", "").strip();
    if (!given.matches("(?i)true|false|")) {
      throw new UsageException("RINGSTORE_VIA_PROXY must be true or false, not '" + given + "'");
    }
    return viaProxy || Boolean.parseBoolean(given);
  }

  public Credentials credentials() {
    return GivenCredentials.read(ca, tokenFile, terminal.environment());
  }

  /** The contact points, each as "host:port". */
  public List<String> hosts() {
    String list = host != null ? host : terminal.environment().getOrDefault("RINGSTORE_HOST", "");
    if (host == null && list.isBlank()) {
      return List.of("127.0.0.1:" + Sockets.DEFAULT_PORT);
    }
    return Splitter.on(',').trimResults().splitToStream(list).map(GlobalOptions::address).toList();
  }

  /** Checks an address that a user typed, and gives it the default port if it has none. */
  public static String address(String text) {
    return Addresses.ofNode(text)
        .orElseThrow(
            () -> new UsageException("'" + text + "' is not an address; write it as HOST:PORT"));
  }

  public Consistency consistency() {
    return consistency;
  }

  public boolean json() {
    return json;
  }

  /** Prints a command's result: a sentence, or with {@code --json} an object. */
  public void report(String sentence, JsonObject object) {
    report(List.of(sentence), object);
  }

  /** The same, for a result of several lines. */
  public void report(List<String> lines, JsonObject object) {
    if (json) {
      terminal.out().println(object);
    } else {
      lines.forEach(line -> terminal.out().println(TerminalText.escape(line)));
    }
  }

  /**
   * Returns only if the user agrees to a destructive step, by answering or by {@code --yes}.
   *
   * @param action what would be done, such as "drop table shop.orders and all its rows"
   */
  public void confirm(String action) {
    if (yes) {
      return;
    }
    if (!terminal.inIsInteractive()) {
      throw new UsageException(
          "this would " + action + ", and there is no terminal to ask on; add --yes to go ahead");
    }
    terminal.err().print(TerminalText.escape("Really " + action + "? [y/N] "));
    terminal.err().flush();
    String answer;
    try {
      answer = new BufferedReader(new InputStreamReader(terminal.in(), UTF_8)).readLine();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    if (answer == null || !answer.strip().matches("(?i)y|yes")) {
      throw new CommandException("cancelled; nothing was changed");
    }
  }

  private static final class LevelConverter implements ITypeConverter<Consistency> {
    @Override
    public Consistency convert(String text) {
      return switch (text.toLowerCase(Locale.ROOT).replace('_', '-')) {
        case "one" -> Consistency.ONE;
        case "quorum" -> Consistency.QUORUM;
        case "all" -> Consistency.ALL;
        case "local-one" -> Consistency.LOCAL_ONE;
        case "local-quorum" -> Consistency.LOCAL_QUORUM;
        case "each-quorum" -> Consistency.EACH_QUORUM;
        default -> throw new TypeConversionException("'" + text + "' is not " + LEVELS);
      };
    }
  }
}
