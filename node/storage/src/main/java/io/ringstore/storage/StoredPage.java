package io.ringstore.storage;

import io.ringstore.model.key.Key;
import io.ringstore.model.row.Marks;
import io.ringstore.model.row.RowSet;
import org.jspecify.annotations.Nullable;

/**
 * What one read found, tombstones included.
 *
 * @param cut where it stopped, if before the end of its span
 * @param marks the table's marks as they were before the read began
 */
public record StoredPage(RowSet rows, @Nullable Key cut, Marks marks) {}
