package io.ringstore.model.metadata;

import static java.util.Objects.requireNonNull;

import com.google.common.primitives.Longs;
import io.ringstore.model.failure.Failures;
import io.ringstore.model.failure.Refusal;
import io.ringstore.model.schema.TableSchema;
import io.ringstore.peer.v1.ClusterState;
import io.ringstore.peer.v1.TableState;
import io.ringstore.ring.RingNode;
import io.ringstore.ring.TokenRing;
import io.ringstore.v1.Cluster;
import io.ringstore.v1.Keyspace;
import io.ringstore.v1.Member;
import io.ringstore.v1.Reason;
import io.ringstore.v1.Table;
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
  private final TokenRing ring;
  private final Ranges ranges;
  private final Map<Map<String, Integer>, Replication> replications = new HashMap<>();
  private final Map<String, Keyspace> keyspaces = new HashMap<>();
  private final Map<String, TableSchema> tablesByName = new LinkedHashMap<>();
  private final Map<Integer, TableEntry> tablesById = new HashMap<>();

  private record TableEntry(TableSchema schema, Replication replication, long sinceEpoch) {}

  private Metadata(ClusterState state, @Nullable Metadata previous) {
    this.state = state;
    List<Member> list = state.getCluster().getMembersList();
    members = new Member[list.stream().mapToInt(Member::getNumber).max().orElse(0) + 1];
    list.forEach(member -> members[member.getNumber()] = member);
    // A schema change leaves the ring alone, and on a large cluster the ring is most of the work.
    Metadata sameRing = previous != null && previous.members().equals(list) ? previous : null;
    ring =
        sameRing != null
            ? sameRing.ring
            : TokenRing.of(list.stream().map(Metadata::ringNode).toList());
    ranges = sameRing != null ? sameRing.ranges : new Ranges(ring);
    for (Keyspace keyspace : state.getCluster().getKeyspacesList()) {
      keyspaces.put(keyspace.getName(), keyspace);
      Map<String, Integer> factors = keyspace.getReplicationMap();
      if (!replications.containsKey(factors)) {
        Replication known = sameRing == null ? null : sameRing.replications.get(factors);
        replications.put(
            factors, known != null ? known : new Replication(ring, ranges, list, factors));
      }
    }
    for (Table table : state.getCluster().getTablesList()) {
      TableSchema known = previous == null ? null : previous.findTable(table.getId());
      TableSchema schema =
          known != null && known.definition().equals(table) ? known : TableSchema.of(table);
      Keyspace keyspace = requireNonNull(keyspaces.get(TableSchema.keyspaceOf(table.getName())));
      long changed =
          state.getTablesOrDefault(table.getId(), TableState.getDefaultInstance()).getEpoch();
      tablesByName.put(table.getName(), schema);
      tablesById.put(
          table.getId(),
          new TableEntry(
              schema,
              requireNonNull(replications.get(keyspace.getReplicationMap())),
              Math.max(changed, state.getPlacementEpoch())));
    }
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

  private static RingNode ringNode(Member member) {
    return new RingNode(
        member.getName(), member.getDc(), member.getRack(), Longs.toArray(member.getTokensList()));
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

  public @Nullable Member findMember(int number) {
    return number >= 0 && number < members.length ? members[number] : null;
  }

  public Member member(int number) {
    return requireNonNull(findMember(number), "no such member");
  }

  public TokenRing ring() {
    return ring;
  }

  public Ranges ranges() {
    return ranges;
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

  /** All tables, by name. */
  public Collection<TableSchema> tables() {
    return Collections.unmodifiableCollection(tablesByName.values());
  }

  /**
   * All tables for "", else those of a keyspace, or the one so named. May throw {@link Refusal}.
   */
  public List<TableSchema> tablesIn(String scope) {
    if (scope.contains(".")) {
      return List.of(table(scope));
    }
    String prefix = scope.isEmpty() ? "" : keyspace(scope).getName() + ".";
    return tables().stream().filter(table -> table.name().startsWith(prefix)).toList();
  }

  public @Nullable TableSchema findTable(String name) {
    return tablesByName.get(name);
  }

  public @Nullable TableSchema findTable(int id) {
    TableEntry entry = tablesById.get(id);
    return entry == null ? null : entry.schema;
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

  public Replication replication(Keyspace keyspace) {
    return requireNonNull(replications.get(keyspace.getReplicationMap()));
  }

  public Replication replication(TableSchema table) {
    return requireNonNull(tablesById.get(table.id())).replication;
  }

  /** Member numbers in ring order. The array is shared: the caller must not change it. */
  public int[] replicas(TableSchema table, long token) {
    return replication(table).replicas(ranges.indexOf(token));
  }
}
