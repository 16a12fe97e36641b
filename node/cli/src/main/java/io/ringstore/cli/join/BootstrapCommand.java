package io.ringstore.cli.join;

import com.google.common.collect.Iterables;
import io.ringstore.cli.shell.ExitStatus;
import io.ringstore.cli.shell.GlobalOptions;
import io.ringstore.cli.shell.Terminal;
import io.ringstore.cli.shell.UsageException;
import io.ringstore.client.Credentials;
import io.ringstore.server.config.NodeConfig;
import io.ringstore.server.config.TlsConfig;
import io.ringstore.server.tls.TlsDirectory;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code ringstore node bootstrap}, also known as {@code bootstrap-node}. */
@Command(
    name = "bootstrap",
    description = {
      "Add this host to a running cluster; also known as `bootstrap-node`.",
      "Checks the host, writes DIR.yaml, starts the node in the background with DIR.pid and DIR.log, and returns when it is normal. Safe to run again at any point.",
      "A secure cluster needs --tls, --ca and --token-file. An open one needs --set insecure=true, unless it is on loopback."
    },
    footer = {
      "  ringstore node bootstrap --join db1:7400 --data-dir /srv/data --listen db4:7400 --tls tls/db4",
      "  bootstrap-node --join db1:7400 --data-dir /srv/data --listen db5:7400 --tls tls/db5 --replace db2"
    })
public final class BootstrapCommand implements Callable<Integer> {
  private final GlobalOptions options;
  private final Terminal terminal;

  @Option(
      names = "--join",
      required = true,
      split = ",",
      paramLabel = "H:P",
      description = "Members of the cluster.")
  private List<String> contacts = new ArrayList<>();

  @Option(
      names = "--data-dir",
      required = true,
      paramLabel = "DIR",
      description = "An empty or missing directory for the node's data.")
  private String dataDir = "";

  @Option(
      names = "--listen",
      required = true,
      paramLabel = "H:P",
      description = "The node's address. For 0.0.0.0, add --set advertise=H:P.")
  private String listen = "";

  @Option(
      names = "--name",
      paramLabel = "NAME",
      description = "Default: the host name, with the port if a member has that name.")
  private @Nullable String name;

  @Option(
      names = "--config",
      paramLabel = "FILE",
      description =
          "The file to write or update, with the pid and log beside it. Default: DIR.yaml.")
  private @Nullable Path configPath;

  @Option(
      names = "--tls",
      paramLabel = "DIR",
      description = "For a secure cluster: this node's directory from `ringstore tls add`.")
  private @Nullable Path tls;

  @Mixin private final JoinOptions asked = new JoinOptions();

  BootstrapCommand(GlobalOptions options, Terminal terminal) {
    this.options = options;
    this.terminal = terminal;
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    SortedMap<String, String> settings = asked.settings(List.of("data_dir", "listen"));
    settings.put("join", String.join(",", contacts));
    settings.put("listen", listen);
    settings.put("data_dir", dataDir);
    if (tls != null) {
      settings.putAll(TlsDirectory.settings(tls));
    }
    // The file must also work from another directory.
    for (String key : Iterables.concat(TlsConfig.FILE_KEYS, List.of("log_dir"))) {
      String file = settings.getOrDefault(key, "");
      if (!file.isEmpty() && !file.startsWith("~")) {
        settings.put(key, Path.of(file).toAbsolutePath().normalize().toString());
      }
    }
    if (name != null) {
      settings.put("name", name);
    }
    // The node's own reader refuses an empty path, and a "~" that the shell left.
    Path data =
        NodeConfig.load(null, Map.of(), List.of("name=any", "data_dir=" + dataDir))
            .dataDir()
            .toAbsolutePath()
            .normalize();
    settings.put("data_dir", data.toString());
    Bootstrap bootstrap =
        new Bootstrap(
            data,
            configPath == null ? Path.of(data + ".yaml") : configPath.toAbsolutePath().normalize(),
            settings,
            asked,
            terminal);
    Credentials credentials = options.credentials();
    if (credentials.isSecure() != bootstrap.isSecure()) {
      throw new UsageException(
          credentials.isSecure()
              ? "a node of a secure cluster needs a certificate; make one with `ringstore tls add`, and give its directory as --tls"
              : "this command needs the secure cluster's CA and a token too; give --ca and --token-file");
    }
    try (Join join = new Join(bootstrap.contacts(), credentials, asked, options, terminal)) {
      bootstrap.run(join);
    }
    return ExitStatus.DONE;
  }
}
