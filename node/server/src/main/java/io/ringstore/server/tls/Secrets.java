package io.ringstore.server.tls;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import com.google.protobuf.ByteString;
import io.ringstore.server.config.ConfigException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.SecureRandom;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** Tokens, their hashes, and files that only their owner can read. */
public final class Secrets {
  /** Lets a scanner, or a person, recognise a token that has strayed. */
  private static final String PREFIX = "rst_";

  private static final int RANDOM_BYTES = 32;
  private static final Pattern TOKEN = Pattern.compile(PREFIX + "[\\w-]{43}");

  private Secrets() {}

  public static String newToken() {
    byte[] random = new byte[RANDOM_BYTES];
    new SecureRandom().nextBytes(random);
    return PREFIX + Base64.getUrlEncoder().withoutPadding().encodeToString(random);
  }

  /** A token has too much randomness to be guessed, so its hash needs no salt and no slowness. */
  public static ByteString hash(String token) {
    return ByteString.copyFrom(Hashing.sha256().hashString(token, UTF_8).asBytes());
  }

  /** The text with anything that looks like a token taken out, as when one is given for a name. */
  public static String redact(String text) {
    return TOKEN.matcher(text).replaceAll(PREFIX + "...");
  }

  public static boolean holdsToken(String text) {
    return TOKEN.matcher(text).find();
  }

  /** Writes a new token, and its hash in the form that {@code admin_token_hash} takes. */
  public static void writeToken(Path tokenFile, Path hashFile) throws IOException {
    requireAbsent(List.of(tokenFile, hashFile));
    String token = newToken();
    write(tokenFile, token + "\n");
    write(hashFile, HexFormat.of().formatHex(hash(token).toByteArray()) + "\n");
  }

  /** Makes a file that has mode 0600 from the start. It fails if the name is taken. */
  public static FileChannel create(Path file) throws IOException {
    requireAbsent(List.of(file));
    return FileChannel.open(
        file,
        Set.of(StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE, StandardOpenOption.SYNC),
        PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
  }

  static void write(Path file, String text) throws IOException {
    try (OutputStream out = Channels.newOutputStream(create(file))) {
      out.write(text.getBytes(UTF_8));
    }
  }

  static void createDirectories(Path dir) throws IOException {
    Files.createDirectories(
        dir, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
  }

  static void requireAbsent(List<Path> paths) {
    for (Path path : paths) {
      if (Files.exists(path, LinkOption.NOFOLLOW_LINKS)) {
        throw new ConfigException(path + " exists already, and is never overwritten");
      }
    }
  }

  static ByteString readHash(Path path) {
    Pem file = Pem.read(path);
    String hex = file.bytes().toStringUtf8().strip();
    if (!hex.matches("(\\p{XDigit}{64})?")) {
      throw file.fault("expected the SHA-256 of a token as 64 hex digits, not the token itself");
    }
    return ByteString.fromHex(hex);
  }
}
