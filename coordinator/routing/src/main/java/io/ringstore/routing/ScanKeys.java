package io.ringstore.routing;

import static java.util.Objects.requireNonNull;

import io.ringstore.model.failure.Limits;
import io.ringstore.model.failure.Refusal;
import io.ringstore.model.key.Key;
import io.ringstore.model.key.KeySpan;
import io.ringstore.model.key.TokenRange;
import io.ringstore.model.schema.TableSchema;
import io.ringstore.v1.Reason;
import io.ringstore.v1.ScanRequest;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A table, or one of its equal shares of the tokens. It may start at a partition. Splits do not
 * depend on the ring.
 */
record ScanKeys(ScanRequest request) implements PagePlan.Keys {
  @Override
  public List<KeySpan> spans(TableSchema table) {
    int count = request.getSplitCount() == 0 ? 1 : request.getSplitCount();
    if (count < 0) {
      throw new Refusal(Reason.INVALID_REQUEST, "split_count cannot be negative, but is %d", count);
    }
    Limits.check("the scan", count, Limits.SCAN_SPLITS, "splits");
    if (request.getSplitIndex() < 0 || request.getSplitIndex() >= count) {
      throw new Refusal(
          Reason.INVALID_REQUEST,
          "split_index %d is not from 0 to below split_count %d",
          request.getSplitIndex(),
          count);
    }
    KeySpan split =
        requireNonNull(TokenRange.ALL.part(request.getSplitIndex(), count)).keys(table.id());
    return List.of(
        request.getFromPartitionKeyCount() == 0
            ? split
            : split.beyond(table.keys().partition(request.getFromPartitionKeyList()), false));
  }

  @Override
  public @Nullable Key partition(TableSchema table) {
    return null;
  }
}
