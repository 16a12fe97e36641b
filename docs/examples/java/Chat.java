import io.ringstore.client.Partition;
import io.ringstore.client.RingstoreClient;
import io.ringstore.client.RingstoreException;
import io.ringstore.client.Slice;
import io.ringstore.client.TypedRow;
import io.ringstore.v1.Column;
import io.ringstore.v1.CreateKeyspaceRequest;
import io.ringstore.v1.CreateTableRequest;
import io.ringstore.v1.Keyspace;
import io.ringstore.v1.Table;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.LongStream;

/** A chat history on the Java client. Takes a node's address; the default is 127.0.0.1:7400. */
public final class Chat {
  public static void main(String[] args) {
    String address = args.length > 0 ? args[0] : "127.0.0.1:7400";
    try (RingstoreClient client = RingstoreClient.builder().contactPoints(address).build()) {
      createTable(client);
      Partition room = client.table("examples.chat").partition("java");

      // One call at a time.
      room.put(0L).set("body", "hello").execute();
      room.put(0L).add("likes", Set.of("ann", "bob")).execute();
      TypedRow first = room.get(0L).orElseThrow();
      System.out.println(first.getString("body") + " " + first.getSet("likes", String.class));

      // Pipelined: the client puts whatever is in flight into shared frames.
      CompletableFuture.allOf(
              LongStream.rangeClosed(1, 1000)
                  .mapToObj(seq -> room.put(seq).set("body", "message " + seq).executeAsync())
                  .toArray(CompletableFuture[]::new))
          .join();

      // Newest first. Pages are fetched as the loop goes.
      for (TypedRow row : room.query(Slice.all().below(500L)).limit(3)) {
        System.out.println(row.getLong("seq") + ": " + row.getString("body"));
      }

      try {
        room.put(0L).set("body", 42).execute();
      } catch (RingstoreException e) {
        System.out.println(e.reason() + ", " + e.outcome() + ": " + e.getMessage());
      }
    }
  }

  private static void createTable(RingstoreClient client) {
    client
        .schema()
        .createKeyspace(
            CreateKeyspaceRequest.newBuilder()
                .setKeyspace(Keyspace.newBuilder().setName("examples"))
                .setReplicationFactor(3)
                .setIfNotExists(true)
                .build());
    Table.Builder table =
        Table.newBuilder()
            .setName("examples.chat")
            .addPartitionKey(column("room", "text"))
            .addClusteringKey(column("seq", "bigint").setDescending(true))
            .addColumns(column("body", "text"))
            .addColumns(column("likes", "set<text>"));
    client
        .schema()
        .createTable(CreateTableRequest.newBuilder().setTable(table).setIfNotExists(true).build());
  }

  private static Column.Builder column(String name, String type) {
    return Column.newBuilder().setName(name).setType(type);
  }
}
