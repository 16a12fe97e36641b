package io.ringstore.routing;

import io.ringstore.model.key.Key;
import io.ringstore.model.key.KeySpan;
import io.ringstore.model.request.KeyRanges;
import io.ringstore.model.schema.TableSchema;
import io.ringstore.v1.QueryRequest;
import java.util.List;

/** A slice of one partition. */
record QueryKeys(QueryRequest request) implements PagePlan.Keys {
  @Override
  public List<KeySpan> spans(TableSchema table) {
    return KeyRanges.spans(table, partition(table), request.getRange());
  }

  @Override
  public Key partition(TableSchema table) {
    return table.keys().partition(request.getPartitionKeyList());
  }
}
