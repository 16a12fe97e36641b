package io.ringstore.cli.backup;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import com.google.common.collect.Lists;
import io.ringstore.cli.shell.CommandException;
import io.ringstore.cli.shell.UsageException;
import io.ringstore.server.disk.Sync;
import io.ringstore.v1.BackupManifest;
import io.ringstore.v1.Table;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The directory of a backup that is being taken. It replaces no file, and its own are for their
 * owner alone. Closed without a manifest, it removes what it made. One thread owns it.
 */
final class NewBackup implements Closeable {
  private final Path dir;
  private final List<Path> madeDirs = new ArrayList<>();
  private final List<Path> madeFiles = new ArrayList<>();
  private int tables;
  private boolean finished;

  NewBackup(Path dir) throws IOException {
    this.dir = dir;
    if (Files.exists(dir, LinkOption.NOFOLLOW_LINKS) && !isEmptyDirectory(dir)) {
      throw new UsageException(dir + " holds something already; name a new or empty directory");
    }
    for (Path each = dir.toAbsolutePath();
        each != null && Files.notExists(each);
        each = each.getParent()) {
      madeDirs.add(each);
    }
    if (!madeDirs.isEmpty()) {
      Files.createDirectories(dir, permitting("rwx------"));
    }
  }

  /** The number keeps names apart where letter case does not. */
  RowsWriter newTable(Table table) throws IOException {
    String name = String.format(Locale.ROOT, "%04d-%s.rows", ++tables, table.getName());
    return new RowsWriter(create(name), name, table);
  }

  /** Takes back the last {@link #newTable}. */
  void dropLastTable() throws IOException {
    Files.delete(madeFiles.remove(madeFiles.size() - 1));
    tables--;
  }

  /** The manifest appears whole, and only once all else is on the disk. */
  void finish(BackupManifest manifest) throws IOException {
    byte[] bytes = Manifests.encode(manifest);
    if (bytes.length > Manifests.MOST_BYTES) {
      throw new CommandException("the schema is too large for one backup; take one per keyspace");
    }
    String draft = Manifests.FILE + ".partial";
    write(Manifests.SUM_FILE, Manifests.sumOf(bytes));
    write(draft, bytes);
    Sync.path(dir);
    madeFiles.add(Files.move(dir.resolve(draft), dir.resolve(Manifests.FILE)));
    Sync.path(dir);
    for (Path made : madeDirs) {
      Sync.path(made.resolve(".."));
    }
    finished = true;
  }

  @Override
  public void close() throws IOException {
    if (finished) {
      return;
    }
    for (Path file : Lists.reverse(madeFiles)) {
      Files.deleteIfExists(file);
    }
    if (!madeDirs.isEmpty() && isEmptyDirectory(dir)) {
      Files.delete(dir);
    }
  }

  private FileChannel create(String name) throws IOException {
    Path file = dir.resolve(name);
    FileChannel channel =
        FileChannel.open(file, Set.of(CREATE_NEW, WRITE), permitting("rw-------"));
    madeFiles.add(file);
    return channel;
  }

  private void write(String name, byte[] bytes) throws IOException {
    try (FileChannel file = create(name)) {
      for (ByteBuffer left = ByteBuffer.wrap(bytes); left.hasRemaining(); ) {
        file.write(left);
      }
      file.force(true);
    }
  }

  private static boolean isEmptyDirectory(Path path) throws IOException {
    if (!Files.isDirectory(path)) {
      return false;
    }
    try (Stream<Path> entries = Files.list(path)) {
      return entries.findAny().isEmpty();
    }
  }

  private static FileAttribute<?> permitting(String permissions) {
    return PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString(permissions));
  }
}
