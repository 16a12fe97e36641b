package io.ringstore.cli.shell;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.ringstore.client.Credentials;
import io.ringstore.server.tls.Secrets;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Where a command finds a CA and a token. A token is never an argument, which `ps` would show. */
public final class GivenCredentials {
  public static final String TOKEN = "RINGSTORE_TOKEN";

  private static final String CA = "RINGSTORE_CA";
  private static final String TOKEN_FILE = "RINGSTORE_TOKEN_FILE";

  private GivenCredentials() {}

  /** For commands that are run against an insecure cluster of their own. */
  public static Terminal without(Terminal terminal) {
    return terminal.with(CA, "").with(TOKEN_FILE, "").with(TOKEN, "");
  }

  /** The shell command that has later commands use these files. */
  public static String export(Path ca, Path tokenFile) {
    return "export " + CA + "=" + word(ca) + " " + TOKEN_FILE + "=" + word(tokenFile);
  }

  /** An option beats the environment, and an empty value is none. */
  static Credentials read(
      @Nullable String caOption, @Nullable String fileOption, Map<String, String> environment) {
    String ca = caOption != null ? caOption : environment.getOrDefault(CA, "");
    String file = fileOption != null ? fileOption : environment.getOrDefault(TOKEN_FILE, "");
    String token = fileOption != null ? "" : environment.getOrDefault(TOKEN, "");
    boolean hasToken = !file.isEmpty() || !token.isEmpty();
    if (ca.isEmpty() && !hasToken) {
      return Credentials.NONE;
    } else if (ca.isEmpty()) {
      throw new UsageException(
          "a token is only sent over TLS; give the cluster's CA with --ca or " + CA);
    } else if (!hasToken) {
      throw new UsageException(
          "a secure cluster needs a token too; give --token-file, " + TOKEN_FILE + " or " + TOKEN);
    } else if (!file.isEmpty() && !token.isEmpty()) {
      throw new UsageException(TOKEN + " and " + TOKEN_FILE + " are both set; unset one");
    } else if (Secrets.holdsToken(file)) {
      throw new UsageException("that is a token, where the name of its file is expected");
    }
    try {
      return Credentials.of(
          Path.of(ca),
          file.isEmpty() ? token : new String(Files.readAllBytes(Path.of(file)), UTF_8));
    } catch (IllegalArgumentException e) {
      throw new UsageException(String.valueOf(e.getMessage()), e);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static String word(Path path) {
    String text = path.toAbsolutePath().normalize().toString();
    return text.matches("[\\w./-]+") ? text : "'" + text.replace("'", "'\\''") + "'";
  }
}
