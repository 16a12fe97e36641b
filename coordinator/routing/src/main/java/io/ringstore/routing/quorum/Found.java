package io.ringstore.routing.quorum;

import io.ringstore.model.key.Key;
import io.ringstore.model.row.RowSet;
import io.ringstore.peer.v1.Page;
import org.jspecify.annotations.Nullable;

/**
 * What a quorum holds of a row or a page, tombstones included.
 *
 * @param cut where the page stops, if before the end of its span
 */
public record Found(RowSet rows, @Nullable Key cut) {
  static Found of(Page page) {
    return new Found(
        RowSet.of(page.getRows()), page.getCut().isEmpty() ? null : Key.of(page.getCut()));
  }
}
