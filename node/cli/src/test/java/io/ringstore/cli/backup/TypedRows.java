package io.ringstore.cli.backup;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Streams;
import io.ringstore.cli.fixture.Cli;
import io.ringstore.cli.transfer.RandomRows;
import io.ringstore.client.RingstoreClient;
import io.ringstore.model.schema.ColumnSchema;
import io.ringstore.model.schema.TableSchema;
import io.ringstore.v1.CellTime;
import io.ringstore.v1.MutateRequest;
import io.ringstore.v1.Operation;
import io.ringstore.v1.Projection;
import io.ringstore.v1.Put;
import io.ringstore.v1.ScanRequest;
import io.ringstore.v1.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Makes rows through the API, and compares them down to each cell's times. */
final class TypedRows {
  private TypedRows() {}

  static MutateRequest.Builder put(String table, Value id, Put.Builder put) {
    return MutateRequest.newBuilder()
        .setTable(table)
        .addPartitionKey(id)
        .addOperations(Operation.newBuilder().setPut(put));
  }

  /** Each row is made of two writes with different times and TTLs, and some are then deleted. */
  static void fillWithEveryType(BackupFixture fixture, String name) {
    Cli cli = fixture.cli;
    RingstoreClient client = fixture.client;
    String columns =
        String.join(" --column ", RandomRows.everyType().subList(1, RandomRows.everyType().size()));
    cli.ok(
        "table create --partition-key id:bigint --clustering-key at:decimal:desc --column gone:int --column "
            + columns,
        name);
    cli.ok("table alter --drop gone --yes", name);
    TableSchema table = fixture.metadata().table(name);
    RandomRows random = new RandomRows(7);
    List<CompletableFuture<?>> writes = new ArrayList<>();
    for (int i = 0; i < 60; i++) {
      List<Value> first = random.row(table).getValuesList();
      List<Value> second = random.row(table).getValuesList();
      Put.Builder put =
          Put.newBuilder().addClusteringKey(first.get(1)).setTtlSeconds(i % 2 * 9_000L);
      Put.Builder more = put.clone().setTtlSeconds(5_000);
      for (ColumnSchema column : table.columns().subList(2, first.size())) {
        put.putColumns(column.name(), first.get(column.position()));
        Value value = second.get(column.position());
        if (value.hasSetValue() || value.hasMapValue()) {
          more.putAddElements(column.name(), value);
        }
      }
      Value id = Value.newBuilder().setIntValue(i).build();
      writes.add(client.mutateAsync(put(name, id, put).setTimestampMicros(1_000L + i).build()));
      writes.add(client.mutateAsync(put(name, id, more).build()));
    }
    writes.forEach(CompletableFuture::join);
    cli.ok("delete --yes", name, "id=5");
  }

  static List<io.ringstore.v1.Row> scan(RingstoreClient from, String table) {
    ScanRequest scan =
        ScanRequest.newBuilder()
            .setTable(table)
            .setProjection(Projection.newBuilder().setCellTimes(true))
            .build();
    return Streams.stream(from.scanPages(scan))
        .flatMap(page -> page.getRowsList().stream())
        .toList();
  }

  /** What is left of a TTL runs down, so the copy is read between two readings of the original. */
  static void assertSame(RingstoreClient client, RingstoreClient restored, String table) {
    var earlier = scan(client, table);
    var copy = scan(restored, table);
    var later = scan(client, table);
    assertThat(copy).isNotEmpty().hasSameSizeAs(earlier);
    for (int row = 0; row < copy.size(); row++) {
      assertThat(copy.get(row).getValuesList()).isEqualTo(earlier.get(row).getValuesList());
      for (int cell = 0; cell < copy.get(row).getCellTimesCount(); cell++) {
        CellTime time = copy.get(row).getCellTimes(cell);
        CellTime original = earlier.get(row).getCellTimes(cell);
        assertThat(time.getWriteTimeMicros()).isEqualTo(original.getWriteTimeMicros());
        assertThat(time.getTtlSeconds())
            .isBetween(later.get(row).getCellTimes(cell).getTtlSeconds(), original.getTtlSeconds());
      }
    }
  }
}
