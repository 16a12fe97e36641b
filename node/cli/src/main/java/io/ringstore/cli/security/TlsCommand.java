package io.ringstore.cli.security;

import io.ringstore.cli.shell.ExitStatus;
import io.ringstore.cli.shell.GivenCredentials;
import io.ringstore.cli.shell.GlobalOptions;
import io.ringstore.cli.shell.JsonObject;
import io.ringstore.cli.shell.UsageException;
import io.ringstore.server.tls.TlsDirectory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code ringstore tls}. It needs no cluster. */
@Command(
    name = "tls",
    description = {
      "Make a secure cluster's CA, certificates and first admin token.",
      "Only their owner can read the files, and none is ever overwritten."
    },
    subcommands = {TlsCommand.Init.class, TlsCommand.Add.class, TlsCommand.Renew.class})
public final class TlsCommand {
  private TlsCommand() {}

  /** Checks all of the arguments, and only then issues a certificate for each node. */
  abstract static class Issuing implements Callable<Integer> {
    private final GlobalOptions options;

    @Parameters(
        arity = "1..*",
        paramLabel = "NODE",
        description =
            "A host, or NAME=HOST,HOST with each DNS name and IP address that clients dial, the advertised one included.")
    private List<String> arguments = new ArrayList<>();

    @Option(
        names = "--dir",
        paramLabel = "DIR",
        description = "Where the CA is kept. Default: tls.")
    private Path dir = Path.of("tls");

    @Option(
        names = "--days",
        paramLabel = "N",
        description = "How long a node's certificate lasts. Default: 730.")
    private long days = TlsDirectory.DEFAULT_LIFE.toDays();

    Issuing(GlobalOptions options) {
      this.options = options;
    }

    /** Throws if the node cannot be given a certificate. */
    NodeNames checked(TlsDirectory files, NodeNames node) {
      if (Files.exists(files.of(node.name()))) {
        throw new UsageException(
            files.of(node.name())
                + " exists already; for a new certificate, use: ringstore tls renew");
      }
      return node.orItsName();
    }

    /** Runs before the first certificate is issued, and gives lines to end the report with. */
    List<String> prepare(TlsDirectory files) throws IOException {
      return List.of();
    }

    Instant issue(TlsDirectory files, NodeNames node, Duration life) throws IOException {
      return files.add(node.name(), node.hosts(), life);
    }

    @Override
    public Integer call() throws IOException {
      if (days < 1 || days > 3_650) {
        throw new UsageException("--days must be from 1 to 3650");
      }
      TlsDirectory files = new TlsDirectory(dir);
      List<NodeNames> nodes =
          arguments.stream().map(text -> checked(files, NodeNames.parse(text))).toList();
      if (nodes.stream().map(NodeNames::name).distinct().count() < nodes.size()) {
        throw new UsageException("a node is named twice");
      }
      List<String> advice = prepare(files);
      List<String> lines = new ArrayList<>();
      List<JsonObject> made = new ArrayList<>();
      for (NodeNames node : nodes) {
        Instant expiry = issue(files, node, Duration.ofDays(days));
        String own = files.of(node.name()).toString();
        lines.add("Made " + own + ", valid until " + expiry + ". Copy it to that node's host.");
        made.add(
            new JsonObject()
                .put("name", node.name())
                .put("dir", own)
                .put("expires", expiry.toString()));
      }
      lines.addAll(advice);
      options.report(lines, new JsonObject().put("ca", files.ca().toString()).put("nodes", made));
      return ExitStatus.DONE;
    }
  }

  @Command(
      name = "init",
      description = "Make a CA, the first admin token, and a directory for each node.",
      footer = {
        "  ringstore tls init db1.example db2.example db3.example",
        "  ringstore tls init --dir /root/tls db1=db1.example,10.0.0.1 db2=db2.example,10.0.0.2"
      })
  static final class Init extends Issuing {
    Init(GlobalOptions options) {
      super(options);
    }

    @Override
    List<String> prepare(TlsDirectory files) throws IOException {
      files.create();
      List<String> advice =
          new ArrayList<>(List.of("Where DIR is that copy, give the node these settings:"));
      TlsDirectory.settings(Path.of("DIR"))
          .forEach((key, file) -> advice.add("  " + key + ": " + file));
      advice.add(
          "Keep "
              + files.caKey()
              + " and "
              + files.adminToken()
              + " off the nodes: each opens the whole cluster.");
      advice.add(
          "For `cluster init` and later commands: "
              + GivenCredentials.export(files.ca(), files.adminToken()));
      return advice;
    }
  }

  @Command(
      name = "add",
      description = "Make a directory for each new node.",
      footer = "  ringstore tls add db4=db4.example,10.0.0.4")
  static final class Add extends Issuing {
    Add(GlobalOptions options) {
      super(options);
    }
  }

  @Command(
      name = "renew",
      description = {
        "Give nodes a new key and certificate, for the same hosts unless others are named.",
        "The old directory is kept under another name. A running node takes the files once they are copied over its own."
      },
      footer = "  ringstore tls renew db1 db2 db3")
  static final class Renew extends Issuing {
    Renew(GlobalOptions options) {
      super(options);
    }

    @Override
    NodeNames checked(TlsDirectory files, NodeNames node) {
      if (!Files.isDirectory(files.of(node.name()))) {
        throw new UsageException(
            "there is no " + files.of(node.name()) + "; for a new node, use: ringstore tls add");
      }
      return node;
    }

    @Override
    Instant issue(TlsDirectory files, NodeNames node, Duration life) throws IOException {
      return files.renew(node.name(), node.hosts(), life);
    }
  }
}
