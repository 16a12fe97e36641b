package io.ringstore.cli.local;

import io.ringstore.cli.shell.GivenCredentials;
import io.ringstore.cli.shell.GlobalOptions;
import io.ringstore.cli.shell.JsonObject;
import io.ringstore.cli.shell.Terminal;
import io.ringstore.server.tls.TlsDirectory;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "up",
    description = {
      "Start a cluster, and wait until it serves.",
      "The options are remembered: running it again starts whichever nodes are stopped, with their"
          + " data. Nodes inherit the environment; RINGSTORE_JAVA_OPTS adds JVM flags."
    },
    footer = {
      "  ringstore local up",
      "  ringstore local up --dir /tmp/six --nodes 6 --racks 3 --base-port 7600 --set vnodes=16"
    })
final class UpCommand extends LocalSubcommand {
  private final Terminal terminal;

  @Mixin private final UpOptions shape = new UpOptions();

  UpCommand(GlobalOptions options, Terminal terminal) {
    super(options);
    this.terminal = terminal;
  }

  @Override
  boolean runsWithoutCluster(Path dir) {
    return true;
  }

  @Override
  void run(ClusterDirectory directory) throws IOException, InterruptedException {
    new LocalCluster(directory, terminal).up(shape);
    List<LocalNode> nodes = directory.members(directory.nodes());
    String hosts = String.join(",", nodes.stream().map(LocalNode::address).toList());
    String count = nodes.size() == 1 ? "1 node is" : nodes.size() + " nodes are";
    List<String> lines =
        new ArrayList<>(
            List.of(
                count + " up, in " + directory.path() + ".",
                "To let commands ask any node: export RINGSTORE_HOST=" + hosts));
    JsonObject json =
        new JsonObject()
            .put("dir", directory.path().toString())
            .put("host", hosts)
            .put("nodes", nodes.stream().map(UpCommand::json).toList());
    if (directory.isSecure()) {
      TlsDirectory files = directory.tls().files();
      lines.add(
          "The cluster is secure. To be its admin: "
              + GivenCredentials.export(files.ca(), files.adminToken()));
      json.put("ca", files.ca().toString()).put("token_file", files.adminToken().toString());
    }
    options.report(lines, json);
  }

  private static JsonObject json(LocalNode node) {
    return new JsonObject().put("name", node.name()).put("address", node.address());
  }
}
