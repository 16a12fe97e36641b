package io.ringstore.cli.security;

import io.ringstore.cli.shell.ExitStatus;
import io.ringstore.cli.shell.GlobalOptions;
import io.ringstore.cli.shell.JsonObject;
import io.ringstore.client.RingstoreClient;
import io.ringstore.server.tls.Secrets;
import io.ringstore.v1.CallerInfo;
import io.ringstore.v1.GetCallerRequest;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code ringstore access}. */
@Command(
    name = "access",
    description = "Manage a secure cluster's roles and tokens.",
    subcommands = {
      RoleCommand.class,
      AccessTokenCommand.class,
      AccessCommand.WhoAmI.class,
      AccessCommand.Rescue.class
    })
public final class AccessCommand {
  private AccessCommand() {}

  @Command(name = "whoami", description = "Show which token is in use, and what it allows.")
  static final class WhoAmI implements Runnable {
    private final GlobalOptions options;

    WhoAmI(GlobalOptions options) {
      this.options = options;
    }

    @Override
    public void run() {
      try (RingstoreClient client = options.connect()) {
        CallerInfo caller = client.access().getCaller(GetCallerRequest.getDefaultInstance());
        options.report(
            "Token " + caller.getName() + " has " + GrantOptions.text(caller.getGrantsList()) + ".",
            GrantOptions.json(caller.getName(), caller.getGrantsList()));
      }
    }
  }

  @Command(
      name = "rescue",
      description = {
        "Make an admin token without a cluster, when all others are lost.",
        "It works at a node for as long as that has its hash in the admin_token_hash file. It is also how a cluster with certificates from your own CA gets its first admin."
      },
      footer = "  ringstore access rescue rescue.token")
  static final class Rescue implements Callable<Integer> {
    private final GlobalOptions options;

    @Parameters(paramLabel = "FILE", description = "A new file. The hash goes in FILE.sha256.")
    private Path file = Path.of("");

    Rescue(GlobalOptions options) {
      this.options = options;
    }

    @Override
    public Integer call() throws IOException {
      Path hash = Path.of(file + ".sha256");
      Secrets.writeToken(file, hash);
      options.report(
          List.of(
              "Made "
                  + file
                  + ". Copy "
                  + hash
                  + " over one node's admin_token_hash file; it needs no restart.",
              "Then create a lasting token through that node, and empty the file again."),
          new JsonObject().put("token_file", file.toString()).put("hash_file", hash.toString()));
      return ExitStatus.DONE;
    }
  }
}
