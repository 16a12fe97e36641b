package io.ringstore.storage;

import com.google.protobuf.ByteString;
import io.ringstore.model.key.Key;
import io.ringstore.model.key.TokenRange;
import io.ringstore.model.metadata.Metadata;
import io.ringstore.model.request.Mutation;
import io.ringstore.model.row.Marks;
import io.ringstore.model.row.RowSet;
import io.ringstore.model.schema.TableSchema;
import io.ringstore.peer.v1.ClusterState;
import io.ringstore.peer.v1.TableState;
import io.ringstore.v1.Bound;
import io.ringstore.v1.Cluster;
import io.ringstore.v1.Column;
import io.ringstore.v1.Delete;
import io.ringstore.v1.KeyRange;
import io.ringstore.v1.Keyspace;
import io.ringstore.v1.Member;
import io.ringstore.v1.MutateRequest;
import io.ringstore.v1.Operation;
import io.ringstore.v1.Put;
import io.ringstore.v1.Table;
import io.ringstore.v1.Value;
import java.util.List;
import java.util.Random;

/** The tests' one table, {@code (p int, c int, a blob, b blob)}, and writes to it. */
final class Requests {
  static final int TABLE_ID = 1;
  static final long SECOND = 1_000_000;
  static final Metadata METADATA = withColumns(1, "a", "b");
  static final TableSchema TABLE = METADATA.table("ks.t");

  private Requests() {}

  /**
   * One node with five ranges. Columns are numbered by their letter, so "a" alone has dropped "b".
   */
  static Metadata withColumns(long epoch, String... names) {
    Table.Builder table =
        Table.newBuilder()
            .setId(TABLE_ID)
            .setName("ks.t")
            .addPartitionKey(Column.newBuilder().setId(1).setName("p").setType("int"))
            .addClusteringKey(Column.newBuilder().setId(2).setName("c").setType("int"));
    int lastId = 4;
    for (String name : names) {
      int id = 3 + name.charAt(0) - 'a';
      table.addColumns(Column.newBuilder().setId(id).setName(name).setType("blob"));
      lastId = Math.max(lastId, id);
    }
    return Metadata.of(
        ClusterState.newBuilder()
            .setCluster(cluster(epoch).addTables(table))
            .putTables(
                TABLE_ID, TableState.newBuilder().setEpoch(epoch).setLastColumnId(lastId).build())
            .build());
  }

  static Metadata withoutTables(long epoch) {
    return Metadata.of(cluster(epoch).build());
  }

  private static Cluster.Builder cluster(long epoch) {
    return Cluster.newBuilder()
        .setEpoch(epoch)
        .addMembers(
            Member.newBuilder()
                .setNumber(1)
                .setName("n")
                .setDc("dc")
                .setRack("r")
                .addAllTokens(List.of(-3L << 61, -1L << 61, 1L << 61, 3L << 61)))
        .addKeyspaces(Keyspace.newBuilder().setName("ks").putReplication("dc", 1));
  }

  static Value number(long number) {
    return Value.newBuilder().setIntValue(number).build();
  }

  static Key partition(int p) {
    return TABLE.keys().partition(List.of(number(p)));
  }

  static Key key(int p, int c) {
    return TABLE.keys().row(partition(p), List.of(number(c)));
  }

  /** Bytes that do not compress, and are the same for one seed. */
  static ByteString noise(long seed, int length) {
    byte[] bytes = new byte[length];
    new Random(seed).nextBytes(bytes);
    return ByteString.copyFrom(bytes);
  }

  static Operation put(int c, String column, ByteString value, long ttlSeconds) {
    return Operation.newBuilder()
        .setPut(
            Put.newBuilder()
                .addClusteringKey(number(c))
                .setTtlSeconds(ttlSeconds)
                .putColumns(column, Value.newBuilder().setBlobValue(value).build()))
        .build();
  }

  static Operation delete(int c) {
    return Operation.newBuilder()
        .setDelete(Delete.newBuilder().addClusteringKey(number(c)))
        .build();
  }

  static Operation deleteBetween(int first, int last) {
    return Operation.newBuilder()
        .setDeleteRange(
            KeyRange.newBuilder()
                .setLower(Bound.newBuilder().addValues(number(first)))
                .setUpper(Bound.newBuilder().addValues(number(last))))
        .build();
  }

  static RowSet mutation(int p, long stamp, List<Operation> operations) {
    return Mutation.compile(
        TABLE,
        partition(p),
        MutateRequest.newBuilder().addAllOperations(operations).build(),
        stamp);
  }

  static Marks everywhere(long micros) {
    return Marks.of(List.of(TokenRange.ALL), micros);
  }
}
