package io.ringstore.storage.engine;

import org.jspecify.annotations.Nullable;
import org.rocksdb.RocksDBException;
import org.rocksdb.Status;

/** The engine could not read or write. */
public final class StorageException extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final boolean corruption;

  public StorageException(String message, boolean corruption, @Nullable Throwable cause) {
    super(message, cause);
    this.corruption = corruption;
  }

  public boolean isOutOfSpace() {
    return getCause() instanceof RocksDBException cause
        && cause.getStatus() != null
        && cause.getStatus().getSubCode() == Status.SubCode.NoSpace;
  }

  /** Whether stored bytes are damaged or unreadable, as opposed to the disk refusing to work. */
  public boolean isCorruption() {
    return corruption;
  }
}
