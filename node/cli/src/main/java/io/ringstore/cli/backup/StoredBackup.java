package io.ringstore.cli.backup;

import com.google.protobuf.ByteString;
import io.ringstore.cli.shell.UsageException;
import io.ringstore.cluster.metadata.RestoreTransition;
import io.ringstore.model.backup.RowBlock;
import io.ringstore.model.failure.Refusal;
import io.ringstore.model.schema.TableSchema;
import io.ringstore.v1.BackupManifest;
import io.ringstore.v1.BackupManifest.Entry;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import java.util.function.LongConsumer;

/** A backup's directory, with a manifest that has been checked. Every fault names its file. */
final class StoredBackup {
  private static final int MOST_CHECKERS = 8;

  private final Path dir;
  private final BackupManifest manifest;

  private StoredBackup(Path dir, BackupManifest manifest) {
    this.dir = dir;
    this.manifest = manifest;
  }

  static StoredBackup open(Path dir) {
    if (!Files.isDirectory(dir)) {
      throw new UsageException(dir + " is not a directory");
    }
    Path file = dir.resolve(Manifests.FILE);
    if (Files.notExists(file)) {
      throw new BadBackupException(
          file, "is missing: this is no backup, or one that was never finished");
    }
    byte[] bytes = readSmall(file);
    Manifests.checkVersion(file, bytes);
    if (!Arrays.equals(readSmall(dir.resolve(Manifests.SUM_FILE)), Manifests.sumOf(bytes))) {
      throw BadBackupException.damaged(file, "it does not match " + Manifests.SUM_FILE);
    }
    return new StoredBackup(dir, Manifests.decode(file, bytes));
  }

  BackupManifest manifest() {
    return manifest;
  }

  /** Checks each row of some tables, as a node will. {@code onRows} runs on several threads. */
  void verify(List<Entry> tables, LongConsumer onRows) {
    tables.forEach(this::checkSize);
    int threads = Math.min(MOST_CHECKERS, Runtime.getRuntime().availableProcessors());
    for (Entry entry : tables) {
      TableSchema table = TableSchema.of(RestoreTransition.definition(entry.getTable()));
      LongAdder rows = new LongAdder();
      read(
          entry,
          threads,
          block -> {
            int count = countRows(entry, table, block);
            rows.add(count);
            onRows.accept(count);
          });
      if (rows.sum() != entry.getRows()) {
        throw BadBackupException.damaged(
            fileOf(entry),
            "it has " + rows.sum() + " rows, and the manifest says " + entry.getRows());
      }
    }
  }

  /** Gives a table's blocks to several threads, and fails at the end if the checksum is wrong. */
  void read(Entry entry, int threads, Consumer<ByteString> onBlock) {
    checkSize(entry);
    try (InputStream in = Files.newInputStream(fileOf(entry))) {
      RowsReader reader = new RowsReader(fileOf(entry), in, entry);
      Workers.run(
          threads,
          worker -> {
            for (ByteString block; !Thread.interrupted() && (block = reader.next()) != null; ) {
              onBlock.accept(block);
            }
          });
      reader.checkSum();
    } catch (IOException e) {
      throw BadBackupException.unreadable(fileOf(entry), e);
    }
  }

  private int countRows(Entry entry, TableSchema table, ByteString block) {
    try {
      return RowBlock.decode(table, block).size();
    } catch (Refusal refusal) {
      throw BadBackupException.damaged(fileOf(entry), refusal.failure().getMessage());
    }
  }

  private void checkSize(Entry entry) {
    long size = sizeOf(fileOf(entry));
    if (size != entry.getBytes()) {
      throw BadBackupException.damaged(
          fileOf(entry), "it has " + size + " bytes, and the manifest says " + entry.getBytes());
    }
  }

  private Path fileOf(Entry entry) {
    return dir.resolve(entry.getFile());
  }

  private static byte[] readSmall(Path file) {
    if (sizeOf(file) > Manifests.MOST_BYTES) {
      throw BadBackupException.damaged(file, "it is too large");
    }
    try {
      return Files.readAllBytes(file);
    } catch (IOException e) {
      throw BadBackupException.unreadable(file, e);
    }
  }

  /** Only of a regular file: a link could lead out of the backup, and a pipe might never end. */
  private static long sizeOf(Path file) {
    try {
      BasicFileAttributes found =
          Files.readAttributes(file, BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
      if (!found.isRegularFile()) {
        throw new BadBackupException(file, "is not a regular file");
      }
      return found.size();
    } catch (NoSuchFileException e) {
      throw new BadBackupException(file, "is missing");
    } catch (IOException e) {
      throw BadBackupException.unreadable(file, e);
    }
  }
}
