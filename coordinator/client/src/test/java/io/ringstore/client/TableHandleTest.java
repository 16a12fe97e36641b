package io.ringstore.client;

import static io.ringstore.client.ScriptedCluster.TABLE;
import static io.ringstore.client.ScriptedCluster.await;
import static io.ringstore.client.ScriptedCluster.put;
import static io.ringstore.client.ScriptedCluster.succeed;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ringstore.v1.Bound;
import io.ringstore.v1.Call;
import io.ringstore.v1.CellTime;
import io.ringstore.v1.Consistency;
import io.ringstore.v1.GetResponse;
import io.ringstore.v1.KeyRange;
import io.ringstore.v1.MutateRequest;
import io.ringstore.v1.Put;
import io.ringstore.v1.QueryRequest;
import io.ringstore.v1.Result;
import io.ringstore.v1.Row;
import io.ringstore.v1.RowPage;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.Spliterator;
import java.util.UUID;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class TableHandleTest {
  @RegisterExtension final ScriptedCluster cluster = new ScriptedCluster();

  private TableHandle table;

  @BeforeEach
  void start() throws Exception {
    cluster.start("east");
    table = cluster.client(settings -> settings).table(TABLE);
  }

  @Test
  void aMutationKeepsItsOperationsInOrder() {
    table
        .withConsistency(Consistency.ALL)
        .partition("ann")
        .put(1)
        .set("note", null)
        .add("tags", Set.of("a"))
        .add("tags", Set.of("b"))
        .remove("scores", List.of("x"))
        .ttl(Duration.ofHours(1))
        .delete(2)
        .deleteCells(List.of("note"), 3)
        .timestamp(Instant.ofEpochSecond(4, 5_000))
        .execute();

    MutateRequest sent = cluster.writes().get(0);
    assertThat(sent.getConsistency()).isEqualTo(Consistency.ALL);
    assertThat(sent.getTimestampMicros()).isEqualTo(4_000_005);
    Put put = sent.getOperations(0).getPut();
    assertThat(put.getColumnsOrThrow("note").hasNullValue()).isTrue();
    assertThat(Values.toJava(put.getAddElementsOrThrow("tags"))).isEqualTo(Set.of("a", "b"));
    assertThat(put.getRemoveElementsOrThrow("scores").getElementsList())
        .containsExactly(Values.of("x"));
    assertThat(put.getTtlSeconds()).isEqualTo(3_600);
    assertThat(sent.getOperations(1).getDelete().getClusteringKey(0)).isEqualTo(Values.of(2));
    assertThat(sent.getOperations(2).getDeleteCells().getColumnsList()).containsExactly("note");
  }

  @Test
  void refusesWhatWouldSilentlyMeanSomethingElse() {
    Partition partition = table.partition("ann");

    assertThatThrownBy(() -> partition.put().ttl(Duration.ofMillis(500)))
        .hasMessageContaining("whole seconds");
    assertThatThrownBy(() -> partition.query().limit(0)).hasMessageContaining("positive");
    assertThatThrownBy(() -> partition.delete(1).set("note", "x")).hasMessageContaining("put");
    assertThatThrownBy(() -> partition.put(List.of(1))).hasMessageContaining("no column type");
  }

  @Test
  void everyTypeComesBackAsItWasWritten() {
    UUID id = UUID.randomUUID();
    Instant time = Instant.parse("1969-12-31T23:59:59.000001Z");
    Object[] values = {
      "é",
      new byte[] {1},
      true,
      7,
      1L << 40,
      0.5,
      new BigDecimal("1.50"),
      time,
      LocalDate.EPOCH,
      id,
      Set.of(3),
      Map.of("k", 4L),
      null
    };
    GetResponse response =
        GetResponse.newBuilder()
            .addAllColumns(IntStream.range(0, values.length).mapToObj(i -> "c" + i).toList())
            .setRow(
                Row.newBuilder()
                    .addAllValues(Values.list(values))
                    .addCellTimes(CellTime.newBuilder().setWriteTimeMicros(9).setTtlSeconds(5)))
            .build();
    cluster.script(call -> Result.newBuilder().setGet(response));

    TypedRow row = table.partition("ann").get().orElseThrow();

    assertThat(
            new Object[] {
              row.getString("c0"),
              row.getBytes("c1"),
              row.getBoolean("c2"),
              row.getInt("c3"),
              row.getLong("c4"),
              row.getDouble("c5"),
              row.getDecimal("c6"),
              row.getInstant("c7"),
              row.getDate("c8"),
              row.getUuid("c9"),
              row.getSet("c10", Integer.class),
              row.getMap("c11", String.class, Long.class),
              row.getString("c12")
            })
        .containsExactly(values);
    assertThat(row.writeTime("c0")).contains(Instant.ofEpochSecond(0, 9_000));
    assertThat(row.ttl("c0")).contains(Duration.ofSeconds(5));
    assertThatThrownBy(() -> row.getInt("c4")).hasMessageContaining("'c4' holds a Long");
    assertThatThrownBy(() -> row.getInt("nope")).hasMessageContaining("no column 'nope'");
  }

  @Test
  void aQueryIsFetchedLazilyOnePageAheadAndSkipsEmptyPages() {
    cluster.script(
        call -> {
          if (call.hasScan()) {
            return succeed(call);
          }
          int index = call.getQuery().getPageToken().length();
          RowPage.Builder page = RowPage.newBuilder().addColumns("n");
          if (index != 2) {
            page.addRows(Row.newBuilder().addValues(Values.of(index)));
          }
          return Result.newBuilder()
              .setPage(page.setNextPageToken(index < 4 ? "x".repeat(index + 1) : ""));
        });
    Slice slice = Slice.prefix("p").above(1).atMost(9);
    Query query = table.withColumns("n").partition("ann").query(slice).reverse().limit(50);

    assertThat(query.iterator().next().getInt("n")).isZero();
    await(() -> cluster.calls.size() == 2);
    // A round trip on the same stream, after which a third page would have been asked for.
    assertThat(table.scan().stream()).isEmpty();

    assertThat(cluster.calls.stream().filter(Call::hasQuery)).hasSize(2);
    assertThat(query.stream().map(row -> row.getInt("n"))).containsExactly(0, 1, 3, 4);
    QueryRequest sent = cluster.calls.get(1).getQuery();
    assertThat(sent.getReverse()).isTrue();
    assertThat(sent.getLimit()).isEqualTo(50);
    assertThat(sent.getProjection().getColumnsList()).containsExactly("n");
    assertThat(sent.getRange())
        .isEqualTo(
            KeyRange.newBuilder()
                .addPrefix(Values.of("p"))
                .setLower(Bound.newBuilder().addValues(Values.of(1)).setExclusive(true))
                .setUpper(Bound.newBuilder().addValues(Values.of(9)))
                .build());
  }

  @Test
  void aStreamOfRowsIsOrdered() {
    Spliterator<TypedRow> rows = table.partition("ann").query().stream().spliterator();

    assertThat(rows.hasCharacteristics(Spliterator.ORDERED)).isTrue();
  }

  @Test
  void aScanNamesItsSplit() {
    assertThat(table.scan(2, 8).stream()).isEmpty();

    assertThat(cluster.calls.get(0).getScan().getSplitIndex()).isEqualTo(2);
    assertThat(cluster.calls.get(0).getScan().getSplitCount()).isEqualTo(8);
  }
}
