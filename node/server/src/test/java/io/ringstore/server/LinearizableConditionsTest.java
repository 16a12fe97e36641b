package io.ringstore.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertThrows;

import com.google.common.collect.ImmutableMap;
import io.ringstore.client.ConditionNotMetException;
import io.ringstore.client.Mutation;
import io.ringstore.client.Slice;
import io.ringstore.client.WriteResult;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What each kind of condition tests, and what it guards. */
class LinearizableConditionsTest extends WithLinearizableTable {
  /** Whether a condition holds for row 1. It guards a write to another row. */
  private boolean holds(UnaryOperator<Mutation> condition) {
    return condition.apply(p.put(99).check(1)).tryExecute().applied();
  }

  /** The signs of the comparisons with {@code value} that hold for a cell of row 1. */
  private List<String> signs(String column, Object value) {
    Map<String, CompletableFuture<WriteResult>> tests =
        ImmutableMap.of(
            "=", p.put(99).check(1).ifEqual(column, value).tryExecuteAsync(),
            "!=", p.put(99).check(1).ifNotEqual(column, value).tryExecuteAsync(),
            "<", p.put(99).check(1).ifBelow(column, value).tryExecuteAsync(),
            "<=", p.put(99).check(1).ifAtMost(column, value).tryExecuteAsync(),
            ">", p.put(99).check(1).ifAbove(column, value).tryExecuteAsync(),
            ">=", p.put(99).check(1).ifAtLeast(column, value).tryExecuteAsync());
    return tests.keySet().stream().filter(sign -> tests.get(sign).join().applied()).toList();
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("ordered")
  void everyOperatorComparesByTheTypesOrder(String column, Object low, Object high) {
    p.put(1).set(column, low).execute();
    assertThat(signs(column, low)).containsExactly("=", "<=", ">=");
    assertThat(signs(column, high)).containsExactly("!=", "<", "<=");
    p.put(1).set(column, high).execute();
    assertThat(signs(column, low)).containsExactly("!=", ">", ">=");
  }

  @Test
  void aDecimalsScaleDoesNotCount() {
    p.put(1).set("decimal", new BigDecimal("1.0")).execute();
    assertThat(signs("decimal", new BigDecimal("1.00"))).containsExactly("=", "<=", ">=");
  }

  @Test
  void nullEqualsOnlyNullAndHasNoOrder() {
    assertThat(signs("int", 0)).as("no row").containsExactly("!=");
    assertThat(holds(m -> m.ifEqual("int", null))).isTrue();

    p.put(1).set("text", "").execute();
    assertThat(signs("int", 0)).as("no cell").containsExactly("!=");
    assertThat(holds(m -> m.ifEqual("int", null))).isTrue();
    assertThat(holds(m -> m.ifNotEqual("int", null))).isFalse();
    assertThat(holds(m -> m.ifEqual("text", null))).as("empty text").isFalse();
    assertThat(holds(m -> m.ifNotEqual("text", null))).isTrue();
  }

  @Test
  void setsAndMapsAreEqualOrNotAsWholes() {
    assertThat(holds(m -> m.ifEqual("set", Set.of()).ifEqual("map", null))).isTrue();
    p.put(1).set("set", Set.of(-1, 2, 3)).set("map", Map.of("a", 1)).execute();
    p.put(1).remove("set", List.of(3)).add("map", Map.of("b", 2)).execute();

    assertThat(holds(m -> m.ifEqual("set", ImmutableMap.of(2, 0, -1, 0).keySet()))).isTrue();
    assertThat(holds(m -> m.ifEqual("set", Set.of(2)))).isFalse();
    assertThat(holds(m -> m.ifNotEqual("set", Set.of(-1, 2, 3)))).isTrue();
    assertThat(holds(m -> m.ifEqual("map", ImmutableMap.of("b", 2, "a", 1)))).isTrue();
    assertThat(holds(m -> m.ifEqual("map", Map.of("a", 1, "b", 3)))).isFalse();
    assertThat(holds(m -> m.ifEqual("map", null))).isFalse();
  }

  @Test
  void aRowExistsFromItsPutUntilAnyKindOfDelete() {
    for (Mutation delete : List.of(p.delete(1), p.deleteSlice(Slice.all().below(2)), p.delete())) {
      p.put(1).ifNotExists().execute();
      assertThat(holds(Mutation::ifExists)).isTrue();
      assertThat(holds(Mutation::ifNotExists)).isFalse();
      delete.execute();
      assertThat(holds(Mutation::ifExists)).isFalse();
    }
  }

  @Test
  void conditionsOnSeveralRowsGuardEveryOperationAndShowTheRows() {
    p.put(1).set("int", 10).put(2).set("int", 20).put(4).execute();
    Mutation move =
        p.increment(2).by("int", -25).ifExists().check(3).ifNotExists().check(1).ifEqual("int", 11);
    move.increment(1).by("int", 25).delete(4);

    WriteResult unmet = assertThrows(ConditionNotMetException.class, move::execute).result();

    assertThat(unmet.unmetCondition()).isEqualTo(2);
    assertThat(unmet.currentRows()).map(row -> row.getInt("int")).containsExactly(10, 20);
    assertThat(unmet.currentRows().get(0).getString("k")).isEqualTo(key);
    assertThatThrownBy(unmet::sums).isInstanceOf(ConditionNotMetException.class);
    assertThatThrownBy(move.executeAsync()::join)
        .hasCauseInstanceOf(ConditionNotMetException.class);
    assertThat(rows()).containsExactly(1, 2, 4);

    p.put(1).set("int", 11).execute();
    WriteResult applied = move.execute();

    assertThat(applied.sums(0).getInt("int")).isEqualTo(-5);
    assertThat(applied.sums(1).getInt("int")).isEqualTo(36);
    assertThat(p.query().stream()).map(row -> row.getInt("int")).containsExactly(36, -5);
  }
}
