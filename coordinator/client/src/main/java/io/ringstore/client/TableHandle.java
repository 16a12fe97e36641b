package io.ringstore.client;

import io.ringstore.v1.Consistency;
import io.ringstore.v1.Projection;
import io.ringstore.v1.ScanRequest;
import java.util.List;

/** A table, with the consistency level and the projection that its calls use. Immutable. */
public final class TableHandle {
  final RingstoreClient client;
  final String name;
  final Consistency consistency;
  final Projection projection;

  TableHandle(RingstoreClient client, String name) {
    this(client, name, Consistency.QUORUM, Projection.getDefaultInstance());
  }

  private TableHandle(
      RingstoreClient client, String name, Consistency consistency, Projection projection) {
    this.client = client;
    this.name = name;
    this.consistency = consistency;
    this.projection = projection;
  }

  /** The same table at another level. The default is {@code QUORUM}. */
  public TableHandle withConsistency(Consistency level) {
    return new TableHandle(client, name, level, projection);
  }

  /** The same table, with reads that return only these columns. */
  public TableHandle withColumns(String... columns) {
    return with(projection.toBuilder().clearColumns().addAllColumns(List.of(columns)));
  }

  /** The same table, with reads that also return each cell's write time and TTL. */
  public TableHandle withCellTimes() {
    return with(projection.toBuilder().setCellTimes(true));
  }

  /** The partition with these values of the partition key columns. */
  public Partition partition(Object... key) {
    return new Partition(this, Values.list(key));
  }

  /** Every row, in token order. */
  public Rows scan() {
    return scan(0, 1);
  }

  /** Part {@code index}, from 0, of {@code count} parts that together hold every row once. */
  public Rows scan(int index, int count) {
    ScanRequest request =
        ScanRequest.newBuilder()
            .setTable(name)
            .setSplitIndex(index)
            .setSplitCount(count)
            .setConsistency(consistency)
            .setProjection(projection)
            .build();
    return () -> TypedRow.of(client.scanPages(request));
  }

  private TableHandle with(Projection.Builder changed) {
    return new TableHandle(client, name, consistency, changed.build());
  }
}
