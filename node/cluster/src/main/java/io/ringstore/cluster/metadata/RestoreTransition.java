package io.ringstore.cluster.metadata;

import com.google.common.collect.Iterables;
import io.ringstore.model.failure.Failures;
import io.ringstore.model.failure.Limits;
import io.ringstore.model.failure.Refusal;
import io.ringstore.model.schema.TableSchema;
import io.ringstore.peer.v1.ClusterState;
import io.ringstore.peer.v1.Restore;
import io.ringstore.peer.v1.TableState;
import io.ringstore.v1.BeginRestoreRequest;
import io.ringstore.v1.CreateKeyspaceRequest;
import io.ringstore.v1.Keyspace;
import io.ringstore.v1.Reason;
import io.ringstore.v1.Table;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The part of a {@link Transition} that begins and ends restores. As pure as the rest. */
public final class RestoreTransition {
  /** A schema is indexed by column id, so ids are bounded. Only adding columns uses them up. */
  private static final int LAST_COLUMN_ID = 100_000;

  private final long epoch;
  private final ClusterState.Builder state;
  private final Map<String, Keyspace> keyspaces;
  private final Map<String, Table> tables;

  RestoreTransition(
      long epoch,
      ClusterState.Builder state,
      Map<String, Keyspace> keyspaces,
      Map<String, Table> tables) {
    this.epoch = epoch;
    this.state = state;
    this.keyspaces = keyspaces;
    this.tables = tables;
  }

  /**
   * A backup's table in canonical form and with no id, or a {@link Refusal}. Its columns keep their
   * ids, by which its rows name them.
   */
  public static Table definition(Table asked) {
    Table.Builder table =
        Definitions.table(asked).toBuilder()
            .setPartitioner(Definitions.partitioner(asked.getPartitioner()));
    int last = table.getPartitionKeyCount() + table.getClusteringKeyCount();
    for (int i = 0; i < asked.getColumnsCount(); i++) {
      int id = asked.getColumns(i).getId();
      if (id <= last || id > LAST_COLUMN_ID) {
        throw new Refusal(
            Reason.INVALID_REQUEST,
            "column %s of %s needs an id from %d to %d",
            asked.getColumns(i).getName(),
            asked.getName(),
            last + 1,
            LAST_COLUMN_ID);
      }
      table.getColumnsBuilder(i).setId(id);
      last = id;
    }
    return table.build();
  }

  /** What a call for a restore gets once that is over. */
  public static Refusal ended() {
    return new Refusal(
        Reason.CONFLICT,
        "the restore was abandoned: another began for the same table, its keyspace was dropped, or it was not heard from for five minutes");
  }

  List<Table> hiddenTables() {
    return state.getRestoresList().stream()
        .flatMap(restore -> restore.getTablesList().stream())
        .toList();
  }

  void begin(BeginRestoreRequest request, Consumer<CreateKeyspaceRequest> createKeyspace) {
    Set<String> names = new HashSet<>();
    for (Table table : request.getTablesList()) {
      if (!names.add(table.getName())) {
        throw new Refusal(
            Reason.INVALID_REQUEST, "table %s is named twice", Failures.quote(table.getName()));
      }
    }
    abandonAllWith(table -> names.contains(table.getName()));
    Limits.check(
        "restoring", (long) hiddenTables().size() + names.size(), Limits.TABLES, "tables at once");
    Restore.Builder restore =
        Restore.newBuilder()
            .setId(state.getLastTableId() + 1)
            .setRenewedEpoch(epoch)
            .addAllReplace(
                request.getReplaceList().stream().filter(names::contains).distinct().toList());
    for (CreateKeyspaceRequest keyspace : request.getKeyspacesList()) {
      String name = keyspace.getKeyspace().getName();
      if (!keyspaces.containsKey(name)) {
        try {
          createKeyspace.accept(keyspace);
        } catch (Refusal refusal) {
          throw refusal.at("keyspace " + Failures.quote(name));
        }
        restore.addKeyspaces(name);
      }
    }
    request.getTablesList().forEach(table -> restore.addTables(hide(definition(table))));
    requireRoom(restore.build());
    if (restore.getTablesCount() > 0) {
      state.addRestores(restore);
    }
  }

  private Table hide(Table table) {
    String keyspace = TableSchema.keyspaceOf(table.getName());
    if (!keyspaces.containsKey(keyspace)) {
      throw new Refusal(Reason.UNKNOWN_KEYSPACE, "there is no keyspace %s", keyspace);
    }
    if (keyspaces.get(keyspace).getPartitioner() != table.getPartitioner()) {
      throw new Refusal(
          Reason.CONFLICT,
          "keyspace %s has another partitioner than the backup of %s; restore it into a new keyspace, from which export and import can copy it",
          keyspace,
          table.getName());
    }
    int id = state.getLastTableId() + 1;
    int lastColumnId = Iterables.getLast(TableSchema.allColumns(table)).getId();
    state
        .setLastTableId(id)
        .putTables(
            id, TableState.newBuilder().setEpoch(epoch).setLastColumnId(lastColumnId).build());
    return table.toBuilder().setId(id).build();
  }

  void renew(int id) {
    state.getRestoresBuilder(indexOf(id)).setRenewedEpoch(epoch);
  }

  void finish(int id) {
    if (tables.values().stream().anyMatch(table -> table.getId() == id)) {
      return;
    }
    Restore restore = state.getRestores(indexOf(id));
    requireRoom(restore);
    state.removeRestores(indexOf(id));
    for (Table table : restore.getTablesList()) {
      Table replaced = tables.put(table.getName(), table);
      if (replaced != null) {
        state.removeTables(replaced.getId());
      }
      // The new epoch has replicas refuse any block that is still on its way.
      state.putTables(
          table.getId(), state.getTablesOrThrow(table.getId()).toBuilder().setEpoch(epoch).build());
    }
  }

  void abandon(int id) {
    abandonAllWith(table -> table.getId() == id);
  }

  void abandonAllIn(String keyspace) {
    abandonAllWith(table -> isIn(keyspace, table));
  }

  private void abandonAllWith(Predicate<Table> test) {
    for (Restore restore : List.copyOf(state.getRestoresList())) {
      if (restore.getTablesList().stream().anyMatch(test)) {
        state.removeRestores(indexOf(restore.getId()));
        restore.getTablesList().forEach(table -> state.removeTables(table.getId()));
        restore.getKeyspacesList().stream().filter(this::isUnused).forEach(keyspaces::remove);
      }
    }
  }

  private boolean isUnused(String keyspace) {
    return !state.getPlan().containsKeyspaces(keyspace)
        && Stream.concat(tables.values().stream(), hiddenTables().stream())
            .noneMatch(table -> isIn(keyspace, table));
  }

  /**
   * Checked at both ends: a table that appears meanwhile is not one that anybody agreed to lose.
   */
  private void requireRoom(Restore restore) {
    long added = 0;
    for (Table table : restore.getTablesList()) {
      if (!tables.containsKey(table.getName())) {
        added++;
      } else if (!restore.getReplaceList().contains(table.getName())) {
        throw new Refusal(
            Reason.ALREADY_EXISTS,
            "table %s exists now, and the restore was not told to replace it",
            table.getName());
      }
    }
    Limits.check("the cluster", tables.size() + added, Limits.TABLES, "tables with these");
  }

  private int indexOf(int id) {
    int index = Iterables.indexOf(state.getRestoresList(), restore -> restore.getId() == id);
    if (index < 0) {
      throw ended();
    }
    return index;
  }

  private static boolean isIn(String keyspace, Table table) {
    return TableSchema.keyspaceOf(table.getName()).equals(keyspace);
  }
}
