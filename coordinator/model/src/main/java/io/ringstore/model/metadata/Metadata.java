package io.ringstore.model.metadata;

import static java.util.Objects.requireNonNull;

import io.ringstore.model.failure.Failures;
import io.ringstore.model.failure.Refusal;
import io.ringstore.model.key.Key;
import io.ringstore.model.key.KeySpan;
import io.ringstore.model.schema.TableSchema;
import io.ringstore.peer.v1.ClusterState;
import io.ringstore.peer.v1.TableState;
import io.ringstore.v1.Cluster;
import io.ringstore.v1.Keyspace;
import io.ringstore.v1.Member;
import io.ringstore.v1.Reason;
import io.ringstore.v1.Table;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The cluster's members, ring and schema at one epoch, indexed for use. Immutable. */
public final class Metadata {
  /** The newest feature level that this release knows. */
  public static final int FEATURE_LEVEL = 1;

  private final ClusterState state;
  private final @Nullable Member[] members;
  private final Placements placements;
  private final Map<String, Keyspace> keyspaces = new HashMap<>();
  private final Map<String, TableSchema> tablesByName = new LinkedHashMap<>();
  private final Map<Integer, TableEntry> tablesById = new HashMap<>();
  private final List<TableSchema> stored = new ArrayList<>();

  private record TableEntry(TableSchema schema, Shift shift, long sinceEpoch) {}

  private Metadata(ClusterState state, @Nullable Metadata previous) {
    this.state = state;
    List<Member> list = state.getCluster().getMembersList();
    members = new Member[list.stream().mapToInt(Member::getNumber).max().orElse(0) + 1];
    list.forEach(member -> members[member.getNumber()] = member);
    boolean sameRings =
        previous != null
            && previous.members().equals(list)
            && previous.state.getPlan().getTokensMap().equals(state.getPlan().getTokensMap());
    placements = new Placements(state, previous == null ? null : previous.placements, sameRings);
    state
        .getCluster()
        .getKeyspacesList()
        .forEach(keyspace -> keyspaces.put(keyspace.getName(), keyspace));
    for (Table table : state.getCluster().getTablesList()) {
      tablesByName.put(table.getName(), index(table, previous));
    }
    state
        .getRestoresList()
        .forEach(restore -> restore.getTablesList().forEach(table -> index(table, previous)));
  }

  private TableSchema index(Table table, @Nullable Metadata previous) {
    TableSchema known = previous == null ? null : previous.findTable(table.getId());
    TableSchema schema =
        known != null && known.definition().equals(table) ? known : TableSchema.of(table);
    Keyspace keyspace = requireNonNull(keyspaces.get(TableSchema.keyspaceOf(table.getName())));
    long changed =
        state.getTablesOrDefault(table.getId(), TableState.getDefaultInstance()).getEpoch();
    stored.add(schema);
    tablesById.put(
        table.getId(),
        new TableEntry(
            schema,
            placements.shift(keyspace, state.getPlan()),
            Math.max(changed, state.getPlacementEpoch())));
    return schema;
  }

  public static Metadata of(ClusterState state) {
    return new Metadata(state, null);
  }

  /** The metadata as a client knows it. */
  public static Metadata of(Cluster cluster) {
    return of(ClusterState.newBuilder().setCluster(cluster).build());
  }

  /** The same as {@code of(next)}, reusing what has not changed. */
  public Metadata advance(ClusterState next) {
    return new Metadata(next, this);
  }

  public ClusterState state() {
    return state;
  }

  public Cluster cluster() {
    return state.getCluster();
  }

  public long epoch() {
    return cluster().getEpoch();
  }

  public List<Member> members() {
    return cluster().getMembersList();
  }

  /** The members that hold rows, or are on their way to or from that: all but coordinators. */
  public List<Member> storageMembers() {
    return members().stream().filter(member -> !member.getCoordinatorOnly()).toList();
  }

  public @Nullable Member findMember(int number) {
    return number >= 0 && number < members.length ? members[number] : null;
  }

  public Member member(int number) {
    return requireNonNull(findMember(number), "no such member");
  }

  /**
   * The member of this name, or a {@link Refusal}. Of a dead node and its replacement, the first.
   */
  public Member member(String name) {
    return members().stream()
        .filter(member -> member.getName().equals(name))
        .findFirst()
        .orElseThrow(
            () -> new Refusal(Reason.UNKNOWN_NODE, "there is no node %s", Failures.quote(name)));
  }

  /** A name for messages, also of a member that has been removed. */
  public String nameOf(int number) {
    Member member = findMember(number);
    return member == null ? "a removed node" : member.getName();
  }

  /**
   * Whether a member has been removed or fenced off. One that is merely too new to know has not.
   */
  public boolean shutsOut(int number) {
    Member member = findMember(number);
    return member == null ? number <= state.getLastMemberNumber() : member.getFenced();
  }

  /** The ring that serves now. */
  public Layout layout() {
    return placements.before;
  }

  /** The ring once the running plan has ended. */
  public Layout layoutAfterPlan() {
    return placements.after;
  }

  public List<Member> membersAfterPlan() {
    return Placements.afterPlan(members(), state.getPlan());
  }

  public Ranges ranges() {
    return placements.ranges;
  }

  public @Nullable Keyspace findKeyspace(String name) {
    return keyspaces.get(name);
  }

  /** The keyspace of this name, or a {@link Refusal}. */
  public Keyspace keyspace(String name) {
    Keyspace keyspace = findKeyspace(name);
    if (keyspace == null) {
      throw new Refusal(Reason.UNKNOWN_KEYSPACE, "there is no keyspace %s", Failures.quote(name));
    }
    return keyspace;
  }

  /**
   * All tables that replicas store: by name, and then the hidden ones that restores are filling.
   */
  public Collection<TableSchema> tables() {
    return Collections.unmodifiableCollection(stored);
  }

  /**
   * All visible tables for "", else those of a keyspace, or the one so named. May throw {@link
   * Refusal}.
   */
  public List<TableSchema> tablesIn(String scope) {
    if (scope.contains(".")) {
      return List.of(table(scope));
    }
    String prefix = scope.isEmpty() ? "" : keyspace(scope).getName() + ".";
    return tablesByName.values().stream().filter(table -> table.name().startsWith(prefix)).toList();
  }

  public @Nullable TableSchema findTable(String name) {
    return tablesByName.get(name);
  }

  public @Nullable TableSchema findTable(int id) {
    TableEntry entry = tablesById.get(id);
    return entry == null ? null : entry.schema;
  }

  /** The hidden table with this id, or null if no restore is filling one. */
  public @Nullable TableSchema findHiddenTable(int id) {
    TableSchema table = findTable(id);
    return table == null || table.equals(findTable(table.name())) ? null : table;
  }

  /** The table of this name, or a {@link Refusal}. */
  public TableSchema table(String name) {
    TableSchema table = findTable(name);
    if (table == null) {
      throw new Refusal(
          Reason.UNKNOWN_TABLE,
          "there is no table %s%s",
          Failures.quote(name),
          name.contains(".") ? "" : "; a table is named as keyspace.table");
    }
    return table;
  }

  /** Whether a request for this table that was routed at {@code epoch} is out of date. */
  public boolean outdates(int table, long epoch) {
    TableEntry entry = tablesById.get(table);
    return entry == null || epoch < entry.sinceEpoch;
  }

  public Shift shift(Keyspace keyspace) {
    return placements.shift(keyspace, state.getPlan());
  }

  public Shift shift(TableSchema table) {
    return requireNonNull(tablesById.get(table.id())).shift;
  }

  /** The replicas that serve now; during a plan, the old ones. */
  public Replication replication(Keyspace keyspace) {
    return shift(keyspace).before();
  }

  public Replication replication(TableSchema table) {
    return shift(table).before();
  }

  /** The start of a span of a table, as far as its ranges have the same replicas. */
  public KeySpan withSameReplicas(TableSchema table, KeySpan span) {
    Shift shift = shift(table);
    int first = ranges().indexOf(span.from().token());
    int last = ranges().indexOf(span.lastToken());
    for (int range = first + 1; range <= last; range++) {
      if (!Shift.sameMembers(shift.before().replicas(first), shift.before().replicas(range))
          || !Shift.sameMembers(shift.after().replicas(first), shift.after().replicas(range))) {
        return span.upTo(Key.before(table.id(), ranges().get(range).first()), false);
      }
    }
    return span;
  }

  /** Member numbers in ring order. The array is shared: the caller must not change it. */
  public int[] replicas(TableSchema table, long token) {
    return replication(table).replicas(ranges().indexOf(token));
  }
}
