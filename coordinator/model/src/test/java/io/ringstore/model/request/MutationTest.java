package io.ringstore.model.request;

import static io.ringstore.model.Samples.assertRefused;
import static io.ringstore.model.Samples.blob;
import static io.ringstore.model.Samples.message;
import static io.ringstore.model.Samples.number;
import static io.ringstore.model.Samples.table;
import static io.ringstore.model.Samples.text;
import static org.assertj.core.api.Assertions.assertThat;

import io.ringstore.model.failure.Limits;
import io.ringstore.model.key.Key;
import io.ringstore.model.row.RowSet;
import io.ringstore.model.schema.TableSchema;
import io.ringstore.v1.CellTime;
import io.ringstore.v1.MutateRequest;
import io.ringstore.v1.Operation;
import io.ringstore.v1.Projection;
import io.ringstore.v1.Put;
import io.ringstore.v1.Reason;
import io.ringstore.v1.SetValue;
import io.ringstore.v1.Value;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MutationTest {
  private static final long STAMP = 1_800_000_000_000_000L;
  private static final long SECOND = 1_000_000;
  private static final TableSchema TABLE =
      table("p text", "c int", "a int; b int; s set<int>; m map<int,int>; x blob");
  private static final Key PARTITION = TABLE.keys().partition(List.of(text("p")));

  @Provide
  Arbitrary<List<Operation>> operations() {
    Arbitrary<String> forms =
        Arbitraries.of(
            "put { KEY }",
            "put { KEY columns { key: 'a' value { VALUE } } }",
            "put { KEY columns { key: 'b' value { VALUE } } ttl_seconds: 5 }",
            "put { KEY columns { key: 'a' value { null_value: NULL_VALUE } } }",
            "put { KEY columns { key: 's' value { set_value { elements { VALUE } } } } }",
            "put { KEY add_elements { key: 's' value { set_value { elements { VALUE } } } } ttl_seconds: 9 }",
            "put { KEY remove_elements { key: 's' value { elements { VALUE } } } }",
            "put { KEY add_elements { key: 'm' value { map_value { entries { key { int_value: 0 } value { VALUE } } } } } }",
            "delete_cells { KEY columns: ['a', 's', 'm'] }",
            "delete { KEY }",
            "delete {}",
            "delete_range { lower { values { VALUE } } }",
            "delete_range { upper { values { VALUE } exclusive: true } }");
    return Combinators.combine(forms, Arbitraries.of(0, 1, 2), Arbitraries.of(0, 1, 2))
        .as(
            (form, key, value) ->
                message(
                    Operation.class,
                    form.replace("KEY", "clustering_key { int_value: " + key + " }")
                        .replace("{ VALUE }", "{ int_value: " + value + " }")))
        .list()
        .ofMinSize(1)
        .ofMaxSize(7);
  }

  @Property(seed = "1", tries = 1500)
  void operationsInOneMutationReadAsIfSentOneAfterAnother(
      @ForAll("operations") List<Operation> earlier,
      @ForAll("operations") List<Operation> operations) {
    RowSet before = compile(earlier, STAMP - 1);
    RowSet oneByOne = before;
    for (int i = 0; i < operations.size(); i++) {
      oneByOne = oneByOne.merge(compile(List.of(operations.get(i)), STAMP + i));
    }
    RowSet together = before.merge(compile(operations, STAMP));

    for (long now : new long[] {STAMP + SECOND, STAMP + 7 * SECOND, STAMP + 10 * SECOND}) {
      assertThat(read(together, now, false)).isEqualTo(read(oneByOne, now, false));
    }
  }

  @Test
  void ofTwoTiedWritesOneWinsWhole() {
    String form =
        "put { clustering_key { int_value: 0 } columns { key: 'a' value { %s } } columns { key: 'b' value { %s } } }";
    for (String other : List.of("int_value: 2", "null_value: NULL_VALUE")) {
      RowSet x =
          compile(List.of(message(Operation.class, form.formatted("int_value: 1", other))), STAMP);
      RowSet y =
          compile(List.of(message(Operation.class, form.formatted(other, "int_value: 1"))), STAMP);

      assertThat(x.merge(y).toMessage())
          .isEqualTo(y.merge(x).toMessage())
          .isIn(x.toMessage(), y.toMessage());
    }
  }

  @ParameterizedTest
  @ValueSource(longs = {100 * 36_525L * 864, Integer.MAX_VALUE, Limits.TTL_SECONDS})
  void aLongTtlKeepsItsTrueExpiry(long ttl) {
    RowSet rows = compile(List.of(putWithTtl(ttl)), STAMP);

    assertThat(read(rows, STAMP, true).get(0).getCellTimes(0))
        .isEqualTo(CellTime.newBuilder().setWriteTimeMicros(STAMP).setTtlSeconds(ttl).build());
    assertThat(read(rows, STAMP + ttl * SECOND - 1, false)).hasSize(1);
    assertThat(read(rows, STAMP + ttl * SECOND, false)).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(longs = {Limits.TTL_SECONDS + 1, Long.MAX_VALUE, -1, Long.MIN_VALUE})
  void aTtlThatCannotBeKeptIsRefused(long ttl) {
    assertRefused(
        ttl < 0 ? Reason.INVALID_REQUEST : Reason.LIMIT_EXCEEDED,
        "TTL",
        () -> compile(List.of(putWithTtl(ttl)), STAMP));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      ""                                                          | INVALID_REQUEST | no kind set
      put {}                                                      | INVALID_KEY     | clustering key is (c)
      put { KEY columns { key: 'z' value { int_value: 1 } } }      | UNKNOWN_COLUMN  | no column 'z'
      put { KEY columns { key: 'c' value { int_value: 1 } } }      | INVALID_REQUEST | part of the key
      put { KEY columns { key: 'a' value {} } }                    | INVALID_VALUE   | column a: int takes
      put { KEY columns { key: 's' value { int_value: 1 } } }      | INVALID_VALUE   | takes set_value
      put { KEY add_elements { key: 'a' value { set_value {} } } } | INVALID_VALUE   | has no elements
      put { KEY remove_elements { key: 's' value { elements { null_value: NULL_VALUE } } } } | INVALID_VALUE | got null_value
      delete_cells { KEY }                                        | INVALID_REQUEST | names no columns
      """)
  void aBadOperationIsRefusedByItsIndex(String operation, Reason reason, String says) {
    List<Operation> operations =
        List.of(
            putWithTtl(0),
            message(Operation.class, operation.replace("KEY", "clustering_key { int_value: 0 }")));

    assertRefused(reason, says, () -> compile(operations, STAMP));
    assertRefused(reason, "operation 1: ", () -> compile(operations, STAMP));
  }

  @Test
  void aMutationIsBoundedInOperationsCellsAndBytes() {
    Value elements =
        Value.newBuilder()
            .setSetValue(
                SetValue.newBuilder().addAllElements(Collections.nCopies(Limits.CELLS, number(1))))
            .build();
    Value largest = blob(new byte[Limits.VALUE_BYTES]);

    assertThat(compile(Collections.nCopies(Limits.OPERATIONS, putWithTtl(0)), STAMP).rows())
        .hasSize(1);
    assertRefused(Reason.INVALID_REQUEST, "no operations", () -> compile(List.of(), STAMP));
    assertRefused(
        Reason.LIMIT_EXCEEDED,
        "operations",
        () -> compile(Collections.nCopies(Limits.OPERATIONS + 1, putWithTtl(0)), STAMP));
    assertRefused(
        Reason.LIMIT_EXCEEDED, "cells", () -> compile(List.of(put(0, "s", elements)), STAMP));
    assertRefused(
        Reason.LIMIT_EXCEEDED,
        "bytes",
        () -> compile(List.of(put(0, "x", largest), put(1, "x", largest)), STAMP));
  }

  private static Operation put(int key, String column, Value value) {
    return Operation.newBuilder()
        .setPut(Put.newBuilder().addClusteringKey(number(key)).putColumns(column, value))
        .build();
  }

  private static Operation putWithTtl(long ttl) {
    return Operation.newBuilder()
        .setPut(Put.newBuilder().addClusteringKey(number(0)).setTtlSeconds(ttl))
        .build();
  }

  private static RowSet compile(List<Operation> operations, long stamp) {
    return Mutation.compile(
        TABLE, PARTITION, MutateRequest.newBuilder().addAllOperations(operations).build(), stamp);
  }

  private static List<io.ringstore.v1.Row> read(RowSet rows, long now, boolean cellTimes) {
    RowPresenter presenter =
        new RowPresenter(TABLE, Projection.newBuilder().setCellTimes(cellTimes).build(), now);
    return rows.rows().stream().map(presenter::present).filter(Objects::nonNull).toList();
  }
}
