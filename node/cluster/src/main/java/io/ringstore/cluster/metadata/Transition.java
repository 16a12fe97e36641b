package io.ringstore.cluster.metadata;

import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.ringstore.model.failure.Failures;
import io.ringstore.model.failure.Limits;
import io.ringstore.model.failure.Refusal;
import io.ringstore.model.metadata.Metadata;
import io.ringstore.model.schema.TableSchema;
import io.ringstore.peer.v1.ClusterState;
import io.ringstore.peer.v1.Command;
import io.ringstore.peer.v1.CommandResult;
import io.ringstore.peer.v1.RaiseLevel;
import io.ringstore.peer.v1.TableState;
import io.ringstore.v1.AlterTableRequest;
import io.ringstore.v1.Cluster;
import io.ringstore.v1.Column;
import io.ringstore.v1.CreateKeyspaceRequest;
import io.ringstore.v1.CreateTableRequest;
import io.ringstore.v1.DropKeyspaceRequest;
import io.ringstore.v1.DropTableRequest;
import io.ringstore.v1.Keyspace;
import io.ringstore.v1.Reason;
import io.ringstore.v1.Table;
import io.ringstore.v1.TruncateTableRequest;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Applies one command to the metadata. It is a pure function: every voter runs it on the same log,
 * so it may use no clock, no randomness and no hash order.
 */
public final class Transition {
  private static final int REMEMBERED_COMMANDS = 256;

  private final Metadata before;
  private final ClusterState.Builder state;
  private final long epoch;
  private final Map<String, Keyspace> keyspaces = new TreeMap<>();
  private final Map<String, Table> tables = new TreeMap<>();

  private final RingTransition ring;
  private final RestoreTransition restores;

  /** What a logged command did. */
  public record Step(Metadata after, CommandResult result) {}

  private Transition(Metadata before) {
    this.before = before;
    this.state = before.state().toBuilder();
    this.epoch = before.epoch() + 1;
    before
        .cluster()
        .getKeyspacesList()
        .forEach(keyspace -> keyspaces.put(keyspace.getName(), keyspace));
    before.cluster().getTablesList().forEach(table -> tables.put(table.getName(), table));
    ring = new RingTransition(before, state, keyspaces);
    restores = new RestoreTransition(epoch, state, keyspaces, tables);
  }

  /**
   * Runs a command from the log. One that was logged twice, or for another epoch, changes nothing.
   */
  public static Step run(Metadata before, Command command) {
    CommandResult.Builder result = CommandResult.newBuilder();
    if (before.state().getRecentCommandsList().contains(command.getId())) {
      return new Step(before, result.setState(before.state()).build());
    }
    if (command.getBaseEpoch() != before.epoch()) {
      return new Step(before, result.setOvertaken(before.state()).build());
    }
    try {
      Metadata after = apply(before, command);
      return new Step(after, result.setState(after.state()).build());
    } catch (Refusal refusal) {
      return new Step(before, result.setFailure(refusal.failure()).build());
    }
  }

  /**
   * The metadata after a command: the same instance if nothing changes. May throw {@link Refusal}.
   */
  @CanIgnoreReturnValue
  public static Metadata apply(Metadata before, Command command) {
    checkState(
        command.getFeatureLevel() <= Metadata.FEATURE_LEVEL,
        "the metadata log holds a command of a later release");
    Transition transition = new Transition(before);
    switch (command.getChangeCase()) {
      case CREATE_KEYSPACE -> transition.createKeyspace(command.getCreateKeyspace());
      case DROP_KEYSPACE -> transition.dropKeyspace(command.getDropKeyspace());
      case CREATE_TABLE -> transition.createTable(command.getCreateTable());
      case ALTER_TABLE -> transition.alterTable(command.getAlterTable());
      case TRUNCATE_TABLE -> transition.truncateTable(command.getTruncateTable());
      case DROP_TABLE -> transition.dropTable(command.getDropTable());
      case ARRIVE -> transition.ring.arrive(command.getArrive());
      case START_PLAN -> transition.ring.start(command.getStartPlan());
      case COMPLETE_PLAN -> transition.ring.complete(command.getCompletePlan());
      case CANCEL_PLAN -> transition.ring.cancel(command.getCancelPlan());
      case ACCEPT_DATA_LOSS -> transition.ring.acceptDataLoss(command.getAcceptDataLoss());
      case SETTLE -> transition.ring.settle(command.getSettle());
      case WELCOME -> transition.ring.welcome(command.getWelcome());
      case DISMISS -> transition.ring.dismiss(command.getDismiss());
      case FENCE_REBUILD -> transition.outdateEveryTable();
      case RELOCATE -> transition.ring.relocate(command.getRelocate());
      case RAISE_LEVEL -> transition.raiseLevel(command.getRaiseLevel());
      case ACCESS ->
          transition.state.setAccess(AccessTransition.apply(before, command.getAccess()));
      case BEGIN_RESTORE ->
          transition.restores.begin(command.getBeginRestore(), transition::createKeyspace);
      case RENEW_RESTORE -> transition.restores.renew(command.getRenewRestore().getId());
      case FINISH_RESTORE -> transition.restores.finish(command.getFinishRestore().getId());
      case ABANDON_RESTORE -> transition.restores.abandon(command.getAbandonRestore().getId());
      case THROTTLE -> transition.state.setStreamBytesPerSecond(command.getThrottle());
      case CHANGE_NOT_SET -> throw new Refusal(Reason.INVALID_REQUEST, "the command has no change");
    }
    transition.requireHomes();
    return transition.finish(command.getId());
  }

  private void raiseLevel(RaiseLevel command) {
    if (command.getCheckedEpoch() != before.epoch()) {
      throw new Refusal(
          Reason.CONFLICT, "the cluster changed while its nodes were asked; try again");
    }
    state.setFeatureLevel(Math.max(state.getFeatureLevel(), command.getLevel()));
  }

  private void outdateEveryTable() {
    before
        .state()
        .getTablesMap()
        .forEach((id, table) -> state.putTables(id, table.toBuilder().setEpoch(epoch).build()));
  }

  private void createKeyspace(CreateKeyspaceRequest request) {
    // It must fit the ring both now and after any running plan.
    Map<String, Integer> nodes = new TreeMap<>(before.layout().nodesByDc());
    Map<String, Integer> nodesAfter = before.layoutAfterPlan().nodesByDc();
    nodes.keySet().retainAll(nodesAfter.keySet());
    nodes.replaceAll((dc, count) -> Math.min(count, nodesAfter.getOrDefault(dc, 0)));
    Keyspace keyspace =
        Definitions.keyspace(
            request.getKeyspace(), request.getReplicationFactor(), nodes.keySet(), nodes);
    Keyspace existing = keyspaces.putIfAbsent(keyspace.getName(), keyspace);
    if (existing != null && !(request.getIfNotExists() && existing.equals(keyspace))) {
      throw new Refusal(
          Reason.ALREADY_EXISTS,
          "keyspace %s already exists, with replication %s%s",
          keyspace.getName(),
          new TreeMap<>(existing.getReplicationMap()),
          existing.getPartitioner() == keyspace.getPartitioner() ? "" : " and another partitioner");
    }
    Limits.check("the cluster", keyspaces.size(), Limits.KEYSPACES, "keyspaces with this one");
  }

  private void dropKeyspace(DropKeyspaceRequest request) {
    if (request.getIfExists() && !keyspaces.containsKey(request.getName())) {
      return;
    }
    String name = before.keyspace(request.getName()).getName();
    List<String> held =
        tables.keySet().stream()
            .filter(table -> TableSchema.keyspaceOf(table).equals(name))
            .toList();
    if (!held.isEmpty()) {
      throw new Refusal(
          Reason.CONFLICT,
          "keyspace %s still has %d table(s), such as %s; drop them first",
          name,
          held.size(),
          held.get(0));
    }
    if (state.getPlan().containsKeyspaces(name)) {
      throw new Refusal(
          Reason.CONFLICT, "the running plan changes keyspace %s; wait for it, or cancel it", name);
    }
    restores.abandonAllIn(name);
    keyspaces.remove(name);
  }

  private void createTable(CreateTableRequest request) {
    Table asked = Definitions.table(request.getTable());
    Keyspace keyspace = before.keyspace(TableSchema.keyspaceOf(asked.getName()));
    Table table = asked.toBuilder().setPartitioner(keyspace.getPartitioner()).build();
    Table existing = tables.get(table.getName());
    if (existing == null) {
      Limits.check("the cluster", tables.size() + 1L, Limits.TABLES, "tables with this one");
      putUnderNewId(table, TableSchema.allColumns(table).size());
      return;
    }
    boolean sameKey =
        existing.getPartitionKeyList().equals(table.getPartitionKeyList())
            && existing.getClusteringKeyList().equals(table.getClusteringKeyList());
    boolean sameKind =
        existing.getLinearizable() == table.getLinearizable()
            && existing.getHomeDc().equals(table.getHomeDc());
    if (!request.getIfNotExists() || !sameKey || !sameKind) {
      throw new Refusal(
          Reason.ALREADY_EXISTS,
          "table %s already exists%s",
          table.getName(),
          !sameKey
              ? ", with another key"
              : sameKind ? "" : ", and differs in whether or where it is linearizable");
    }
  }

  /**
   * A table's home must have replicas, now and after the running plan, or no round could be held.
   */
  private void requireHomes() {
    for (Table table : Iterables.concat(tables.values(), restores.hiddenTables())) {
      String name = TableSchema.keyspaceOf(table.getName());
      Keyspace now = requireNonNull(keyspaces.get(name));
      String home = table.getHomeDc();
      if (!home.isEmpty()
          && !(now.containsReplication(home)
              && state.getPlan().getKeyspacesOrDefault(name, now).containsReplication(home))) {
        throw new Refusal(
            Reason.CONFLICT,
            "table %s has its home in data centre %s, so keyspace %s must have replicas there",
            table.getName(),
            Failures.quote(home),
            name);
      }
    }
  }

  private void alterTable(AlterTableRequest request) {
    TableSchema table = before.table(request.getName());
    Map<String, Column> columns = new LinkedHashMap<>();
    table.definition().getColumnsList().forEach(column -> columns.put(column.getName(), column));
    for (String name : request.getDropColumnsList()) {
      if (table.isKey(table.column(name))) {
        throw new Refusal(
            Reason.INVALID_REQUEST, "column %s is part of the key, and cannot be dropped", name);
      }
      columns.remove(name);
    }
    int lastId = state.getTablesOrThrow(table.id()).getLastColumnId();
    for (Column asked : request.getAddColumnsList()) {
      Column column = Definitions.valueColumn(asked, lastId + 1);
      Column existing = columns.putIfAbsent(column.getName(), column);
      if (existing == null) {
        lastId++;
      } else if (!request.getIfNotExists() || !existing.getType().equals(column.getType())) {
        throw new Refusal(
            Reason.ALREADY_EXISTS,
            "%s already has a column %s, of type %s",
            table.name(),
            column.getName(),
            existing.getType());
      }
    }
    Table.Builder altered =
        table.definition().toBuilder().clearColumns().addAllColumns(columns.values());
    if (request.hasDefaultTtlSeconds()) {
      altered.setDefaultTtlSeconds(request.getDefaultTtlSeconds());
    }
    put(Definitions.whole(altered.build()), lastId);
  }

  /** The old id's rows are dropped like any table's, so none can ever show under the name again. */
  private void truncateTable(TruncateTableRequest request) {
    TableSchema table = before.table(request.getName());
    int lastColumnId = state.getTablesOrThrow(table.id()).getLastColumnId();
    state.removeTables(table.id());
    putUnderNewId(table.definition(), lastColumnId);
  }

  private void dropTable(DropTableRequest request) {
    if (!request.getIfExists() || tables.containsKey(request.getName())) {
      state.removeTables(before.table(request.getName()).id());
      tables.remove(request.getName());
    }
  }

  private void putUnderNewId(Table table, int lastColumnId) {
    state.setLastTableId(state.getLastTableId() + 1);
    put(table.toBuilder().setId(state.getLastTableId()).build(), lastColumnId);
  }

  private void put(Table table, int lastColumnId) {
    tables.put(table.getName(), table);
    state.putTables(
        table.getId(),
        TableState.newBuilder().setEpoch(epoch).setLastColumnId(lastColumnId).build());
  }

  private Metadata finish(long commandId) {
    if (state.hasAccess()) {
      state.setAccess(
          AccessTransition.within(state.getAccess(), keyspaces.keySet(), tables.keySet()));
    }
    Cluster.Builder cluster =
        before.cluster().toBuilder()
            .clearMembers()
            .addAllMembers(ring.members())
            .clearKeyspaces()
            .addAllKeyspaces(keyspaces.values())
            .clearTables()
            .addAllTables(tables.values());
    if (state.setCluster(cluster).build().equals(before.state())) {
      return before;
    }
    List<Long> recent = before.state().getRecentCommandsList();
    state
        .clearRecentCommands()
        .addAllRecentCommands(
            recent.subList(Math.max(0, recent.size() + 1 - REMEMBERED_COMMANDS), recent.size()))
        .addRecentCommands(commandId);
    return before.advance(state.setCluster(cluster.setEpoch(epoch)).build());
  }
}
