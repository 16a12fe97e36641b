package io.ringstore.bench;

import com.google.common.collect.Lists;
import com.google.protobuf.UnsafeByteOperations;
import io.ringstore.client.RingstoreClient;
import io.ringstore.v1.CreateTableRequest;
import io.ringstore.v1.GetRequest;
import io.ringstore.v1.MutateRequest;
import io.ringstore.v1.Operation;
import io.ringstore.v1.Put;
import io.ringstore.v1.ScanRequest;
import io.ringstore.v1.Table;
import io.ringstore.v1.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;

/** YCSB's table through the Java client. */
final class RingstoreRecords implements Records {
  private final RingstoreClient client;
  private final String table;

  RingstoreRecords(RingstoreClient client, String table) {
    this.client = client;
    this.table = table;
    Table.Builder definition = Table.newBuilder().setName(table);
    definition.addPartitionKeyBuilder().setName("y_id").setType("text");
    FIELDS.forEach(field -> definition.addColumnsBuilder().setName(field).setType("blob"));
    client.schema().createTable(CreateTableRequest.newBuilder().setTable(definition).build());
  }

  @Override
  public CompletionStage<?> write(String key, SortedMap<String, byte[]> fields) {
    Put.Builder put = Put.newBuilder();
    fields.forEach(
        (field, value) ->
            put.putColumns(
                field,
                Value.newBuilder().setBlobValue(UnsafeByteOperations.unsafeWrap(value)).build()));
    return client.mutateAsync(
        MutateRequest.newBuilder()
            .setTable(table)
            .addPartitionKey(text(key))
            .addOperations(Operation.newBuilder().setPut(put))
            .build());
  }

  @Override
  public CompletionStage<List<Records.Entry>> read(String key) {
    return client
        .getAsync(GetRequest.newBuilder().setTable(table).addPartitionKey(text(key)).build())
        .thenApply(found -> found.hasRow() ? List.of(entry(found.getRow())) : List.of());
  }

  @Override
  public CompletionStage<List<Records.Entry>> scan(String key, int count) {
    return readPages(
        ScanRequest.newBuilder().setTable(table).addFromPartitionKey(text(key)).setLimit(count),
        new ArrayList<>());
  }

  private CompletionStage<List<Records.Entry>> readPages(
      ScanRequest.Builder request, List<Records.Entry> entries) {
    return client
        .scanAsync(request.build())
        .thenCompose(
            page -> {
              page.getRowsList().forEach(row -> entries.add(entry(row)));
              return page.getNextPageToken().isEmpty()
                  ? CompletableFuture.completedFuture(entries)
                  : readPages(request.setPageToken(page.getNextPageToken()), entries);
            });
  }

  private static Records.Entry entry(io.ringstore.v1.Row row) {
    List<Value> fields = row.getValuesList().subList(1, row.getValuesCount());
    return new Records.Entry(
        row.getValues(0).getTextValue(),
        Lists.transform(fields, value -> value.getBlobValue().asReadOnlyByteBuffer()));
  }

  private static Value text(String key) {
    return Value.newBuilder().setTextValue(key).build();
  }
}
