package io.ringstore.cli.backup;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.util.JsonFormat;
import com.google.protobuf.util.Timestamps;
import io.ringstore.cluster.metadata.Definitions;
import io.ringstore.cluster.metadata.RestoreTransition;
import io.ringstore.model.failure.Failures;
import io.ringstore.model.failure.Refusal;
import io.ringstore.model.schema.TableSchema;
import io.ringstore.v1.BackupManifest;
import io.ringstore.v1.BackupManifest.Coverage;
import io.ringstore.v1.BackupManifest.Entry;
import io.ringstore.v1.Keyspace;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The bytes of a manifest, and all that must hold of one before any of it is believed. */
final class Manifests {
  static final String FILE = "manifest.json";

  /** The manifest's own checksum, as sha256sum prints it. */
  static final String SUM_FILE = "manifest.sha256";

  static final int FORMAT_VERSION = 1;
  static final int MOST_BYTES = 256 << 20;

  private static final Pattern OPENING =
      Pattern.compile("\\{\\s*\"formatVersion\"\\s*:\\s*(\\d{1,9})\\b");

  /** A plain name in the backup's own directory. */
  private static final Pattern ROWS_FILE = Pattern.compile("\\w[\\w.-]{0,200}\\.rows");

  private Manifests() {}

  static byte[] encode(BackupManifest manifest) {
    try {
      return (JsonFormat.printer().print(manifest) + "\n").getBytes(UTF_8);
    } catch (InvalidProtocolBufferException e) {
      throw new IllegalStateException("a manifest holds no Any", e);
    }
  }

  static byte[] sumOf(byte[] manifest) {
    return (Hashing.sha256().hashBytes(manifest) + "  " + FILE + "\n").getBytes(UTF_8);
  }

  /** Comes first, since another version may differ in everything else. */
  static void checkVersion(Path file, byte[] bytes) {
    Matcher opening = OPENING.matcher(new String(bytes, 0, Math.min(bytes.length, 256), UTF_8));
    if (!opening.lookingAt()) {
      throw BadBackupException.damaged(file, "it does not begin with its format's version");
    }
    int version = Integer.parseInt(opening.group(1));
    if (version > FORMAT_VERSION) {
      throw new BadBackupException(
          file,
          "is of backup format %d, and this release reads up to %d; use a later release"
              .formatted(version, FORMAT_VERSION));
    }
  }

  /** {@code file} is only for messages. */
  static BackupManifest decode(Path file, byte[] bytes) {
    BackupManifest.Builder manifest = BackupManifest.newBuilder();
    try {
      JsonFormat.parser().merge(new String(bytes, UTF_8), manifest);
      check(manifest.build());
    } catch (InvalidProtocolBufferException e) {
      throw BadBackupException.damaged(file, Failures.quote(String.valueOf(e.getMessage())));
    } catch (Refusal | IllegalArgumentException e) {
      throw BadBackupException.damaged(file, String.valueOf(e.getMessage()));
    }
    return manifest.build();
  }

  private static void check(BackupManifest manifest) {
    checkArgument(manifest.getFormatVersion() == FORMAT_VERSION, "its version is unknown");
    checkArgument(
        manifest.hasStarted() && Timestamps.isValid(manifest.getStarted()), "it has no time");
    checkArgument(
        Set.of(Coverage.EVERY_WRITE, Coverage.QUORUM_WRITES).contains(manifest.getCoverage()),
        "it does not say which writes it holds");
    Set<String> keyspaces = new HashSet<>();
    for (Keyspace keyspace : manifest.getKeyspacesList()) {
      Definitions.keyspace(keyspace, 0, Set.of(), keyspace.getReplicationMap());
      checkArgument(keyspaces.add(keyspace.getName()), "it lists %s twice", keyspace.getName());
    }
    Set<String> tables = new HashSet<>();
    Set<String> files = new HashSet<>();
    for (Entry entry : manifest.getTablesList()) {
      String name = RestoreTransition.definition(entry.getTable()).getName();
      checkArgument(tables.add(name), "it lists %s twice", name);
      checkArgument(keyspaces.contains(TableSchema.keyspaceOf(name)), "%s has no keyspace", name);
      checkArgument(
          ROWS_FILE.matcher(entry.getFile()).matches() && files.add(entry.getFile()),
          "%s cannot be the file of %s",
          Failures.quote(entry.getFile()),
          name);
      checkArgument(entry.getRows() >= 0, "%s has a negative count", name);
    }
  }
}
