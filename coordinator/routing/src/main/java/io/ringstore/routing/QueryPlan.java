package io.ringstore.routing;

import io.ringstore.model.key.Key;
import io.ringstore.model.key.KeySpan;
import io.ringstore.model.request.KeyRanges;
import io.ringstore.model.schema.TableSchema;
import io.ringstore.v1.Consistency;
import io.ringstore.v1.Projection;
import io.ringstore.v1.QueryRequest;
import java.util.List;

/** A slice of one partition. */
record QueryPlan(QueryRequest request) implements PagePlan {
  @Override
  public String table() {
    return request.getTable();
  }

  @Override
  public List<KeySpan> spans(TableSchema table) {
    return KeyRanges.spans(table, partition(table), request.getRange());
  }

  @Override
  public Key partition(TableSchema table) {
    return table.keys().partition(request.getPartitionKeyList());
  }

  @Override
  public boolean reverse() {
    return request.getReverse();
  }

  @Override
  public long limit() {
    return request.getLimit();
  }

  @Override
  public int pageSize() {
    return request.getPageSize();
  }

  @Override
  public String pageToken() {
    return request.getPageToken();
  }

  @Override
  public Consistency consistency() {
    return request.getConsistency();
  }

  @Override
  public Projection projection() {
    return request.getProjection();
  }
}
