package io.ringstore.cluster.replica;

import io.ringstore.model.metadata.Metadata;
import io.ringstore.model.schema.TableSchema;
import io.ringstore.peer.v1.RunningPlan;
import io.ringstore.routing.peer.ClusterView;
import io.ringstore.storage.Store;

/**
 * Keeps a range that this replica is gaining closed until it has the old replicas' seals. Until
 * then it could take a write whose delete they have already purged.
 */
public final class Admission {
  private Admission() {}

  /** Whether the running plan asks for the table's seals, if this replica gains any of it. */
  public static boolean isPending(Metadata metadata, Store store, int table) {
    RunningPlan plan = metadata.state().getPlan();
    return table <= plan.getLastTableId()
        && store.ledger(table).standing().admittedPlan() < plan.getId();
  }

  static boolean isClosed(ClusterView view, Store store, int table, long token) {
    Metadata metadata = view.metadata();
    if (!isPending(metadata, store, table)) {
      return false;
    }
    TableSchema schema = metadata.findTable(table);
    return schema != null
        && metadata.shift(schema).gains(view.self(), metadata.ranges().indexOf(token));
  }
}
