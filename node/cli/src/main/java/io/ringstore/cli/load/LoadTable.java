package io.ringstore.cli.load;

import com.google.protobuf.UnsafeByteOperations;
import io.ringstore.cli.shell.UsageException;
import io.ringstore.client.RingstoreClient;
import io.ringstore.v1.Bound;
import io.ringstore.v1.Cluster;
import io.ringstore.v1.Column;
import io.ringstore.v1.Consistency;
import io.ringstore.v1.CreateKeyspaceRequest;
import io.ringstore.v1.CreateTableRequest;
import io.ringstore.v1.Delete;
import io.ringstore.v1.GetClusterRequest;
import io.ringstore.v1.GetRequest;
import io.ringstore.v1.GetResponse;
import io.ringstore.v1.KeyRange;
import io.ringstore.v1.Keyspace;
import io.ringstore.v1.MutateRequest;
import io.ringstore.v1.Operation;
import io.ringstore.v1.Projection;
import io.ringstore.v1.Put;
import io.ringstore.v1.QueryRequest;
import io.ringstore.v1.Row;
import io.ringstore.v1.RowPage;
import io.ringstore.v1.ScanRequest;
import io.ringstore.v1.Table;
import io.ringstore.v1.Value;
import java.util.List;

/** The generator's table in Ringstore: its schema, its requests, and how its rows read. */
public final class LoadTable {
  private static final int REPLICAS = 3;
  private static final String KEY = "id";
  private static final String VALUE = "value";
  private static final Projection VALUE_ONLY = Projection.newBuilder().addColumns(VALUE).build();
  private static final Projection KEY_AND_VALUE =
      Projection.newBuilder().addColumns(KEY).addColumns(VALUE).build();

  private final String keyspace;
  private final String name;
  private final Layout layout;
  private final Consistency consistency;

  public LoadTable(String keyspace, Layout layout, Consistency consistency) {
    this.keyspace = keyspace;
    this.name = layout.tableIn(keyspace);
    this.layout = layout;
    this.consistency = consistency;
  }

  public String name() {
    return name;
  }

  /** Creates what is missing, with up to three replicas in each data centre. */
  public void create(RingstoreClient client) {
    Cluster cluster = client.admin().getCluster(GetClusterRequest.getDefaultInstance());
    if (cluster.getKeyspacesList().stream().noneMatch(k -> k.getName().equals(keyspace))) {
      Keyspace.Builder wanted = Keyspace.newBuilder().setName(keyspace);
      cluster.getMembersList().stream()
          .filter(member -> member.getTokensCount() > 0)
          .forEach(
              member -> {
                int others = wanted.getReplicationOrDefault(member.getDc(), 0);
                wanted.putReplication(member.getDc(), Math.min(REPLICAS, others + 1));
              });
      client
          .schema()
          .createKeyspace(
              CreateKeyspaceRequest.newBuilder().setKeyspace(wanted).setIfNotExists(true).build());
    }
    CreateTableRequest creation =
        CreateTableRequest.newBuilder().setTable(definition()).setIfNotExists(true).build();
    Table table =
        cluster.getTablesList().stream()
            .filter(existing -> existing.getName().equals(name))
            .findAny()
            .orElseGet(() -> client.schema().createTable(creation));
    if (!withoutIds(table).equals(definition())) {
      throw new UsageException(
          "table %s exists with another definition; choose another --keyspace".formatted(name));
    }
  }

  public MutateRequest write(long key, byte[] value) {
    Value blob = Value.newBuilder().setBlobValue(UnsafeByteOperations.unsafeWrap(value)).build();
    Put put = Put.newBuilder().addAllClusteringKey(clustering(key)).putColumns(VALUE, blob).build();
    return mutation(key, Operation.newBuilder().setPut(put).build());
  }

  public MutateRequest delete(long key) {
    Delete delete = Delete.newBuilder().addAllClusteringKey(clustering(key)).build();
    return mutation(key, Operation.newBuilder().setDelete(delete).build());
  }

  public GetRequest read(long key) {
    GetRequest.Builder get =
        GetRequest.newBuilder()
            .setTable(name)
            .addPartitionKey(number(layout.partitionOf(key)))
            .setConsistency(consistency)
            .setProjection(VALUE_ONLY);
    return (layout == Layout.WIDE ? get.addClusteringKey(number(key)) : get).build();
  }

  public QueryRequest slice(long first, int count) {
    return QueryRequest.newBuilder()
        .setTable(name)
        .addPartitionKey(number(layout.partitionOf(first)))
        .setRange(
            KeyRange.newBuilder()
                .setLower(Bound.newBuilder().addValues(number(first)))
                .setUpper(Bound.newBuilder().addValues(number(first + count - 1))))
        .setConsistency(consistency)
        .setProjection(KEY_AND_VALUE)
        .build();
  }

  public ScanRequest scan(int split, int splits, int pageSize) {
    return ScanRequest.newBuilder()
        .setTable(name)
        .setSplitIndex(split)
        .setSplitCount(splits)
        .setPageSize(pageSize)
        .setConsistency(consistency)
        .setProjection(KEY_AND_VALUE)
        .build();
  }

  /** Passes on the row, if any, that a {@link #read} returned. */
  public static void deliver(long key, GetResponse response, Reply reply) {
    if (response.hasRow()) {
      reply.row(key, response.getRow().getValues(0).getBlobValue().asReadOnlyByteBuffer());
    }
  }

  /** Passes on the rows of a {@link #slice} or a {@link #scan}. */
  public static void deliver(RowPage page, Reply reply) {
    for (Row row : page.getRowsList()) {
      reply.row(
          row.getValues(0).getIntValue(), row.getValues(1).getBlobValue().asReadOnlyByteBuffer());
    }
  }

  private MutateRequest mutation(long key, Operation operation) {
    return MutateRequest.newBuilder()
        .setTable(name)
        .addPartitionKey(number(layout.partitionOf(key)))
        .addOperations(operation)
        .setConsistency(consistency)
        .build();
  }

  private List<Value> clustering(long key) {
    return layout == Layout.WIDE ? List.of(number(key)) : List.of();
  }

  private Table definition() {
    Table.Builder table = Table.newBuilder().setName(name).addColumns(column(VALUE, "blob"));
    return layout == Layout.WIDE
        ? table
            .addPartitionKey(column("part", "bigint"))
            .addClusteringKey(column(KEY, "bigint"))
            .build()
        : table.addPartitionKey(column(KEY, "bigint")).build();
  }

  private static Table withoutIds(Table table) {
    Table.Builder bare = table.toBuilder().clearId().clearPartitioner();
    bare.getPartitionKeyBuilderList().forEach(Column.Builder::clearId);
    bare.getClusteringKeyBuilderList().forEach(Column.Builder::clearId);
    bare.getColumnsBuilderList().forEach(Column.Builder::clearId);
    return bare.build();
  }

  private static Column column(String name, String type) {
    return Column.newBuilder().setName(name).setType(type).build();
  }

  private static Value number(long value) {
    return Value.newBuilder().setIntValue(value).build();
  }
}
