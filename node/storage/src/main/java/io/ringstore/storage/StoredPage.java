package io.ringstore.storage;

import io.ringstore.model.key.Key;
import io.ringstore.model.row.Marks;
import io.ringstore.model.row.RowSet;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * What one read found, tombstones included.
 *
 * @param cut where it stopped, if before the end of its span
 * @param marks the table's marks as they were before the read began
 * @param tally for a span of one partition, the digest of its segment, if that counts exactly the
 *     versions that were read
 */
public record StoredPage(RowSet rows, @Nullable Key cut, Marks marks, OptionalLong tally) {
  StoredPage(RowSet rows, Marks marks) {
    this(rows, null, marks, OptionalLong.empty());
  }
}
