package io.ringstore.client;

import static com.google.common.base.Preconditions.checkArgument;

import io.ringstore.v1.QueryRequest;
import java.util.Iterator;

/** A read of one partition, which runs when it is iterated. Immutable. */
public final class Query implements Rows {
  private final RingstoreClient client;
  private final QueryRequest request;

  Query(RingstoreClient client, QueryRequest request) {
    this.client = client;
    this.request = request;
  }

  /** Reads against the table's clustering order. */
  public Query reverse() {
    return new Query(client, request.toBuilder().setReverse(true).build());
  }

  /** Stops after this many rows. */
  public Query limit(long rows) {
    // The API reads 0 as no limit, which is the opposite of what a caller of limit(0) means.
    checkArgument(rows > 0, "a limit must be positive, not %s", rows);
    return new Query(client, request.toBuilder().setLimit(rows).build());
  }

  /** The most rows to fetch at a time. */
  public Query pageSize(int rows) {
    return new Query(client, request.toBuilder().setPageSize(rows).build());
  }

  @Override
  public Iterator<TypedRow> iterator() {
    return TypedRow.of(client.queryPages(request));
  }
}
