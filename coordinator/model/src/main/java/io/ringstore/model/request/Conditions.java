package io.ringstore.model.request;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.ByteString;
import com.google.protobuf.UnsafeByteOperations;
import io.ringstore.model.failure.Limits;
import io.ringstore.model.failure.Refusal;
import io.ringstore.model.key.Key;
import io.ringstore.model.row.Cell;
import io.ringstore.model.row.Row;
import io.ringstore.model.row.Version;
import io.ringstore.model.schema.ColumnSchema;
import io.ringstore.model.schema.TableSchema;
import io.ringstore.model.value.MapType;
import io.ringstore.model.value.ScalarType;
import io.ringstore.model.value.SortableBytes;
import io.ringstore.v1.ColumnTest;
import io.ringstore.v1.Condition;
import io.ringstore.v1.Operator;
import io.ringstore.v1.Projection;
import io.ringstore.v1.Reason;
import io.ringstore.v1.Unmet;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** The conditions of one mutation, checked against its table. */
public final class Conditions {
  private interface Test {
    /** {@code forms} keeps the {@link #form} of each of the row's columns that has been tested. */
    boolean holds(Row row, Map<Integer, ByteString> forms, long nowMicros);
  }

  private final TableSchema table;
  private final List<Key> keys = new ArrayList<>();
  private final List<Test> tests = new ArrayList<>();

  /** Bad input gets a {@link Refusal}. */
  public Conditions(TableSchema table, Key partition, List<Condition> conditions) {
    Limits.check("the mutation", conditions.size(), Limits.CONDITIONS, "conditions");
    this.table = table;
    for (Condition condition : conditions) {
      try {
        keys.add(table.keys().row(partition, condition.getClusteringKeyList()));
        tests.add(compile(condition));
      } catch (Refusal refusal) {
        throw refusal.at("condition " + tests.size());
      }
    }
  }

  /** The row of each condition. */
  public List<Key> rows() {
    return keys;
  }

  /** Null if all of them hold. */
  public @Nullable Unmet test(Function<Key, Row> rows, long nowMicros) {
    Map<Key, Map<Integer, ByteString>> forms = new HashMap<>();
    for (int i = 0; i < tests.size(); i++) {
      Key key = keys.get(i);
      if (!tests
          .get(i)
          .holds(
              rows.apply(key), forms.computeIfAbsent(key, unused -> new HashMap<>()), nowMicros)) {
        return present(rows, nowMicros).setCondition(i).build();
      }
    }
    return null;
  }

  private Unmet.Builder present(Function<Key, Row> rows, long nowMicros) {
    RowPresenter presenter =
        new RowPresenter(table, Projection.newBuilder().setCellTimes(true).build(), nowMicros);
    Unmet.Builder unmet = Unmet.newBuilder().addAllColumns(presenter.columnNames());
    for (Key key : new TreeSet<>(keys)) {
      io.ringstore.v1.Row row = presenter.present(key, rows.apply(key));
      if (row != null) {
        unmet.addRows(row);
      }
    }
    return unmet;
  }

  private Test compile(Condition condition) {
    return switch (condition.getTestCase()) {
      case EXISTS -> (row, forms, now) -> row.isLive(now) == condition.getExists();
      case COLUMN ->
          compile(table.valueColumn(condition.getColumn().getName()), condition.getColumn());
      case TEST_NOT_SET -> throw new Refusal(Reason.INVALID_REQUEST, "it has no test set");
    };
  }

  private static Test compile(ColumnSchema column, ColumnTest test) {
    RowDraft given = new RowDraft(Version.UNDATED, () -> {});
    try {
      given.set(column, test.getValue(), Version.UNDATED);
    } catch (Refusal refusal) {
      throw refusal.at("column " + column.name());
    }
    ByteString wanted = form(column, given.toRow(Version.UNDATED), 0);
    Operator operator = test.getOperator();
    IntPredicate accepts =
        switch (operator) {
          case OPERATOR_UNSPECIFIED, EQUAL -> order -> order == 0;
          case NOT_EQUAL -> order -> order != 0;
          case LESS -> order -> order < 0;
          case LESS_OR_EQUAL -> order -> order <= 0;
          case GREATER -> order -> order > 0;
          case GREATER_OR_EQUAL -> order -> order >= 0;
          case UNRECOGNIZED -> throw new Refusal(Reason.INVALID_REQUEST, "unknown operator");
        };
    boolean ordering = accepts.test(-1) != accepts.test(1);
    if (ordering && (wanted.isEmpty() || !(column.type() instanceof ScalarType))) {
      throw new Refusal(
          Reason.INVALID_REQUEST,
          "%s has no order, so column %s cannot be tested with %s",
          wanted.isEmpty() ? "null" : column.type(),
          column.name(),
          operator);
    }
    return (row, forms, now) -> {
      ByteString held = forms.computeIfAbsent(column.id(), id -> form(column, row, now));
      return !(ordering && held.isEmpty())
          && accepts.test(ByteString.unsignedLexicographicalComparator().compare(held, wanted));
    };
  }

  /** The sortable forms of a column's live elements and values, joined. Only null's is empty. */
  private static ByteString form(ColumnSchema column, Row row, long nowMicros) {
    ScalarType valueType =
        column.type() instanceof MapType map
            ? map.value()
            : column.type() instanceof ScalarType scalar ? scalar : ScalarType.BLOB;
    List<ByteString> parts = new ArrayList<>();
    for (Cell cell : row.cellsOf(column.id())) {
      if (cell.isLive(nowMicros)) {
        parts.add(Objects.requireNonNullElse(cell.element(), ByteString.EMPTY));
        parts.add(
            UnsafeByteOperations.unsafeWrap(
                SortableBytes.encode(valueType, requireNonNull(cell.value()), false)));
      }
    }
    return ByteString.copyFrom(parts);
  }
}
