package io.ringstore.storage.engine;

import org.jspecify.annotations.Nullable;

/** The engine could not read or write. */
public final class StorageException extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final boolean corruption;

  public StorageException(String message, boolean corruption, @Nullable Throwable cause) {
    super(message, cause);
    this.corruption = corruption;
  }

  /** Whether stored bytes are damaged, as opposed to the disk refusing an operation. */
  public boolean isCorruption() {
    return corruption;
  }
}
