package io.ringstore.server.disk;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import io.ringstore.model.key.Key;
import io.ringstore.model.metadata.Metadata;
import io.ringstore.server.config.Memory;
import io.ringstore.storage.Salvage;
import io.ringstore.storage.engine.CachedEngine;
import io.ringstore.storage.engine.Engine;
import io.ringstore.storage.engine.RocksEngine;
import io.ringstore.storage.engine.StorageException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Opens a node's RocksDB database, and replaces a damaged one with what can be salvaged from it.
 *
 * <pre>
 * rows/               the database
 * rows.damaged        a note that it has been found damaged, and must not be served again
 * rows.salvage/       its replacement, while that is being written
 * rows.salvaged/      the same once it is complete
 * rows.damaged-TIME/  a damaged database, kept for the operator to remove
 * </pre>
 *
 * A crash at any step leaves the note or no database, and either takes the salvage up again.
 */
public final class RowsDirectory {
  private static final Logger log = LoggerFactory.getLogger(RowsDirectory.class);

  private final Path root;
  private final Path rows;
  private final Path note;
  private final Memory memory;

  public RowsDirectory(DataDirectory directory, Memory memory) throws IOException {
    this.memory = memory;
    this.root = directory.root();
    this.rows = root.resolve("rows");
    this.note = root.resolve("rows.damaged");
    RocksEngine.loadLibrary(root);
  }

  /** For a node that is no member yet, and so has no rows to lose. */
  public RocksEngine create() throws IOException {
    RocksEngine engine = RocksEngine.open(rows, sizes(1));
    Sync.path(root);
    return engine;
  }

  /** For a member. A database that is missing is damaged: it is never taken for an empty one. */
  public RocksEngine open(Metadata metadata, int self, long nowMicros) throws IOException {
    if (!Files.exists(note) && Files.exists(rows.resolve("CURRENT"))) {
      try {
        return RocksEngine.open(rows, sizes(1));
      } catch (StorageException e) {
        if (!e.isCorruption()) {
          throw new StartException("cannot open " + rows + ": " + e.getMessage(), e);
        }
        markDamaged(e);
      }
    }
    salvage(metadata, self, nowMicros);
    return RocksEngine.open(rows, sizes(1));
  }

  /** The engine behind the part of the cache that holds single rows. */
  public Engine cached(RocksEngine engine) {
    return new CachedEngine(engine, Key.ROW_SPACE, memory.rowCache());
  }

  public void markDamaged(StorageException cause) throws IOException {
    log.error("{} is damaged: {}", rows, cause.getMessage());
    CheckedFile.replace(note, (cause.getMessage() + "\n").getBytes(UTF_8));
  }

  private RocksEngine.Sizes sizes(int databases) {
    return new RocksEngine.Sizes(memory.blockCache() / databases, memory.memtables() / databases);
  }

  private void salvage(Metadata metadata, int self, long nowMicros) throws IOException {
    Path complete = root.resolve("rows.salvaged");
    if (!Files.exists(complete)) {
      CheckedFile.move(copyReadable(metadata, self, nowMicros), complete);
    }
    Path kept = root.resolve("rows.damaged-" + nowMicros / 1000);
    if (Files.exists(rows)) {
      CheckedFile.move(rows, kept);
      log.warn("The damaged database is now {}; remove it once the node is rebuilt", kept);
    }
    Files.deleteIfExists(note);
    CheckedFile.move(complete, rows);
  }

  private Path copyReadable(Metadata metadata, int self, long nowMicros) throws IOException {
    Path draft = root.resolve("rows.salvage");
    if (Files.exists(draft)) {
      MoreFiles.deleteRecursively(draft, RecursiveDeleteOption.ALLOW_INSECURE);
    }
    RocksEngine whole = openDamaged(false);
    try (RocksEngine damaged = whole != null ? whole : openDamaged(true);
        RocksEngine fresh = RocksEngine.open(draft, sizes(2))) {
      int lost = Salvage.copy(damaged, whole != null, fresh, metadata, self, nowMicros);
      log.warn(
          "Salvaged what was readable; {} range(s) will be rebuilt from the other replicas", lost);
    }
    return draft;
  }

  private @Nullable RocksEngine openDamaged(boolean cutLog) {
    try {
      return RocksEngine.openDamaged(rows, sizes(2), cutLog);
    } catch (StorageException e) {
      log.warn("Cannot read {}{}: {}", rows, cutLog ? " at all" : " whole", e.getMessage());
      return null;
    }
  }
}
