package io.ringstore.cli.security;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Strings;
import io.ringstore.cli.shell.ExitStatus;
import io.ringstore.cli.shell.GlobalOptions;
import io.ringstore.cli.shell.JsonObject;
import io.ringstore.cli.shell.Terminal;
import io.ringstore.cli.shell.TextTable;
import io.ringstore.client.RingstoreClient;
import io.ringstore.server.tls.Secrets;
import io.ringstore.v1.CreateTokenRequest;
import io.ringstore.v1.CreateTokenResponse;
import io.ringstore.v1.ListTokensRequest;
import io.ringstore.v1.RevokeTokenRequest;
import io.ringstore.v1.TokenInfo;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code ringstore access token}. */
@Command(
    name = "token",
    description = "Create, list and revoke the tokens that clients show.",
    subcommands = {
      AccessTokenCommand.Create.class,
      AccessTokenCommand.ListAll.class,
      AccessTokenCommand.Revoke.class
    })
final class AccessTokenCommand {
  private AccessTokenCommand() {}

  @Command(
      name = "create",
      description = "Make a token, and print it or write it to a file. It cannot be shown again.",
      footer = "  ringstore access token create web1 --role checkout --out web1.token")
  static final class Create implements Callable<Integer> {
    private final GlobalOptions options;

    @Parameters(paramLabel = "NAME", description = "What lists and the audit log call it.")
    private String name = "";

    @Option(
        names = "--role",
        required = true,
        split = ",",
        paramLabel = "ROLE",
        description = "Its roles.")
    private List<String> roles = new ArrayList<>();

    @Option(
        names = "--out",
        paramLabel = "FILE",
        description = "A new file, which only you can read.")
    private @Nullable Path out;

    Create(GlobalOptions options) {
      this.options = options;
    }

    @Override
    public Integer call() throws IOException {
      if (out == null) {
        CreateTokenResponse made = create();
        options.report(made.getSecret(), json(made.getToken()).put("secret", made.getSecret()));
        return ExitStatus.DONE;
      }
      // The file comes first, so that no token is made whose secret has nowhere to go.
      OutputStream file = Channels.newOutputStream(Secrets.create(out));
      CreateTokenResponse made;
      try (file) {
        made = create();
        file.write((made.getSecret() + "\n").getBytes(UTF_8));
      } catch (IOException | RuntimeException e) {
        Files.delete(out);
        throw e;
      }
      options.report(
          "Token " + name + " is in " + out + ".",
          json(made.getToken()).put("file", out.toString()));
      return ExitStatus.DONE;
    }

    private CreateTokenResponse create() {
      try (RingstoreClient client = options.connect()) {
        return client
            .access()
            .createToken(CreateTokenRequest.newBuilder().setName(name).addAllRoles(roles).build());
      }
    }
  }

  @Command(name = "list", description = "List the tokens, without their secrets.")
  static final class ListAll implements Runnable {
    private final GlobalOptions options;
    private final Terminal terminal;

    ListAll(GlobalOptions options, Terminal terminal) {
      this.options = options;
      this.terminal = terminal;
    }

    @Override
    public void run() {
      List<TokenInfo> tokens;
      try (RingstoreClient client = options.connect()) {
        tokens = client.access().listTokens(ListTokensRequest.getDefaultInstance()).getTokensList();
      }
      if (options.json()) {
        tokens.forEach(token -> terminal.out().println(json(token)));
        return;
      }
      TextTable table = new TextTable("Token", "Roles", "Created", "By");
      for (TokenInfo token : tokens) {
        table.add(
            token.getName(),
            String.join(",", token.getRolesList()),
            Objects.requireNonNullElse(created(token), "with the cluster"),
            token.getCreator());
      }
      table.print(terminal.out());
    }
  }

  @Command(name = "revoke", description = "End a token, also where it is in use. Asks first.")
  static final class Revoke implements Runnable {
    private final GlobalOptions options;

    @Parameters(paramLabel = "NAME", description = "The token's name, not its secret.")
    private String name = "";

    Revoke(GlobalOptions options) {
      this.options = options;
    }

    @Override
    public void run() {
      options.confirm("revoke the token " + Secrets.redact(name));
      List<String> unconfirmed;
      try (RingstoreClient client = options.connect()) {
        unconfirmed =
            client
                .access()
                .revokeToken(RevokeTokenRequest.newBuilder().setName(name).build())
                .getUnconfirmedNodesList();
      }
      String caveat =
          unconfirmed.isEmpty()
              ? ""
              : " No confirmation came from "
                  + String.join(", ", unconfirmed)
                  + ": a node that is cut off takes the token until it hears from another.";
      options.report(
          "Token " + name + " is revoked." + caveat,
          new JsonObject().put("revoked", name).put("unconfirmed", unconfirmed));
    }
  }

  private static @Nullable String created(TokenInfo token) {
    long micros = token.getCreateTimeMicros();
    return micros == 0 ? null : Instant.ofEpochSecond(micros / 1_000_000).toString();
  }

  private static JsonObject json(TokenInfo token) {
    return new JsonObject()
        .put("name", token.getName())
        .put("roles", token.getRolesList())
        .put("created", created(token))
        .put("creator", Strings.emptyToNull(token.getCreator()));
  }
}
