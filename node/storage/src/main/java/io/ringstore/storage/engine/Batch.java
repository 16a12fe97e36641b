package io.ringstore.storage.engine;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Changes to commit together, in order. Not thread-safe. */
public final class Batch {
  /**
   * A put if it has a value, a delete of the keys up to {@code end} if it has that, else a delete.
   */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  public record Edit(byte[] key, byte @Nullable [] value, byte @Nullable [] end) {}

  private final List<Edit> edits = new ArrayList<>();
  private boolean bulk;

  @CanIgnoreReturnValue
  public Batch put(byte[] key, byte[] value) {
    edits.add(new Edit(key, value, null));
    return this;
  }

  @CanIgnoreReturnValue
  public Batch delete(byte[] key) {
    edits.add(new Edit(key, null, null));
    return this;
  }

  @CanIgnoreReturnValue
  public Batch deleteRange(byte[] from, byte[] to) {
    edits.add(new Edit(from, null, to));
    return this;
  }

  /** Says that nobody is about to read these entries, so they need not be cached. */
  public void setBulk(boolean bulk) {
    this.bulk = bulk;
  }

  boolean isBulk() {
    return bulk;
  }

  public List<Edit> edits() {
    return edits;
  }
}
