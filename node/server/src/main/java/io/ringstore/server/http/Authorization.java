package io.ringstore.server.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
import java.util.Base64;
import org.jspecify.annotations.Nullable;

/**
 * Reads the Authorization header. A browser can only ask for a password, so that is a token too.
 */
final class Authorization {
  private Authorization() {}

  /** Null if there is no header, or it is malformed or of another scheme. */
  static @Nullable String tokenIn(@Nullable String header) {
    String[] parts = header == null ? new String[0] : header.strip().split(" +", 2);
    if (parts.length < 2) {
      return null;
    }
    return switch (Ascii.toLowerCase(parts[0])) {
      case "bearer" -> parts[1];
      case "basic" -> passwordIn(parts[1]);
      default -> null;
    };
  }

  private static @Nullable String passwordIn(String base64) {
    try {
      String[] userAndPassword =
          new String(Base64.getDecoder().decode(base64), UTF_8).split(":", 2);
      return userAndPassword.length == 2 ? userAndPassword[1] : null;
    } catch (IllegalArgumentException e) {
      return null;
    }
  }
}
