package io.ringstore.model.request;

import com.google.common.collect.Iterables;
import com.google.protobuf.ByteString;
import io.ringstore.model.failure.Limits;
import io.ringstore.model.failure.Refusal;
import io.ringstore.model.key.Key;
import io.ringstore.model.key.KeySpan;
import io.ringstore.model.row.Cell;
import io.ringstore.model.row.RangeDelete;
import io.ringstore.model.row.RangeDeletes;
import io.ringstore.model.row.Row;
import io.ringstore.model.row.RowSet;
import io.ringstore.model.row.Version;
import io.ringstore.model.schema.ColumnSchema;
import io.ringstore.model.schema.TableSchema;
import io.ringstore.model.value.Addition;
import io.ringstore.v1.Add;
import io.ringstore.v1.DeleteCells;
import io.ringstore.v1.KeyRange;
import io.ringstore.v1.MutateRequest;
import io.ringstore.v1.Operation;
import io.ringstore.v1.Put;
import io.ringstore.v1.Reason;
import io.ringstore.v1.Sums;
import io.ringstore.v1.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Turns a request's operations into the rows and range deletes that replicas merge.
 *
 * <p>All of them share one timestamp, and deletes win ties. So that operations still take effect in
 * order, a delete discards what the mutation has put before it, and is dated one microsecond
 * earlier if the mutation puts something inside it afterwards.
 */
public final class Mutation {
  /** Gives the values that an add writes. */
  private interface Adder {
    Map<String, Value> sums(Mutation mutation, Key row, Add add);
  }

  private final TableSchema table;
  private final Key partition;
  private final Version version;
  private final Adder adder;
  private final TreeMap<Key, RowDraft> drafts = new TreeMap<>();
  private final List<KeySpan> deletedSpans = new ArrayList<>();
  private long cells;
  private long keyBytes;

  private Mutation(TableSchema table, Key partition, Version version, Adder adder) {
    this.table = table;
    this.partition = partition;
    this.version = version;
    this.adder = adder;
  }

  /**
   * A write to an ordinary table. The same request and stamp always give the same bytes. Bad input
   * gets a {@link Refusal}.
   */
  public static RowSet compile(
      TableSchema table, Key partition, MutateRequest request, long stamp) {
    if (request.getConditionsCount() > 0) {
      throw notLinearizable(table, "conditions");
    }
    long timestamp = request.hasTimestampMicros() ? request.getTimestampMicros() : stamp;
    Adder refusing =
        (mutation, key, add) -> {
          throw notLinearizable(table, "adds");
        };
    return new Mutation(table, partition, new Version(timestamp, 0, stamp, 0), refusing)
        .run(request);
  }

  /** A write to a linearizable table that holds {@code rows}. {@code sums} hears of each add. */
  public static RowSet compile(
      TableSchema table,
      Key partition,
      MutateRequest request,
      long micros,
      Function<Key, Row> rows,
      Consumer<Sums> sums) {
    Adder adding =
        (mutation, key, add) -> {
          Sums.Builder made = Sums.newBuilder();
          mutation.change(
              add.getColumnsMap(),
              (column, amount) ->
                  made.putColumns(
                      column.name(),
                      Addition.sum(
                          column.type(), mutation.valueNow(key, rows.apply(key), column), amount)));
          sums.accept(made.build());
          return made.getColumnsMap();
        };
    return new Mutation(table, partition, new Version(micros, 0, micros, 0), adding).run(request);
  }

  /**
   * Checks a write to a linearizable table. Tells {@code keys} each row that it changes or adds to,
   * and gives its range deletes.
   */
  public static RangeDeletes survey(
      TableSchema table, Key partition, MutateRequest request, Set<Key> keys) {
    Adder checking =
        (mutation, key, add) -> {
          keys.add(key);
          mutation.change(
              add.getColumnsMap(), (column, amount) -> Addition.check(column.type(), amount));
          return Map.of();
        };
    RowSet changes = new Mutation(table, partition, Version.UNDATED, checking).run(request);
    changes.rows().forEach(row -> keys.add(row.key()));
    return changes.deletes();
  }

  private static Refusal notLinearizable(TableSchema table, String what) {
    return new Refusal(
        Reason.NOT_LINEARIZABLE,
        "%s need a linearizable table, and %s is not one; create a table with --linearizable, and copy any rows over with export and import",
        what,
        table.name());
  }

  private RowSet run(MutateRequest request) {
    if (request.getOperationsCount() == 0) {
      throw new Refusal(Reason.INVALID_REQUEST, "the mutation has no operations");
    }
    Limits.check("the mutation", request.getOperationsCount(), Limits.OPERATIONS, "operations");
    for (int i = 0; i < request.getOperationsCount(); i++) {
      try {
        apply(request.getOperations(i));
      } catch (Refusal refusal) {
        throw request.getOperationsCount() == 1 ? refusal : refusal.at("operation " + i);
      }
    }
    RowSet rows = finish();
    Limits.check("the mutation", rows.size(), Limits.MUTATION_BYTES, "bytes");
    return rows;
  }

  private void apply(Operation operation) {
    switch (operation.getKindCase()) {
      case PUT -> put(operation.getPut());
      case DELETE ->
          delete(
              KeyRange.newBuilder()
                  .addAllPrefix(operation.getDelete().getClusteringKeyList())
                  .build());
      case DELETE_RANGE -> delete(operation.getDeleteRange());
      case DELETE_CELLS -> deleteCells(operation.getDeleteCells());
      case ADD -> add(operation.getAdd());
      case KIND_NOT_SET ->
          throw new Refusal(Reason.INVALID_REQUEST, "the operation has no kind set");
    }
  }

  private void put(Put put) {
    long ttl =
        put.hasTtlSeconds() ? put.getTtlSeconds() : table.definition().getDefaultTtlSeconds();
    Limits.checkTtl(ttl);
    Version expiring =
        ttl == 0 ? version : new Version(version.timestamp(), 0, version.stamp(), ttl);
    RowDraft draft = draft(put.getClusteringKeyList());
    draft.markLive(expiring);
    change(put.getColumnsMap(), (column, value) -> draft.set(column, value, expiring));
    change(put.getRemoveElementsMap(), draft::removeElements);
    change(put.getAddElementsMap(), (column, value) -> draft.addElements(column, value, expiring));
  }

  private void add(Add add) {
    Key key = table.keys().row(partition, add.getClusteringKeyList());
    Put.Builder put =
        Put.newBuilder()
            .addAllClusteringKey(add.getClusteringKeyList())
            .putAllColumns(adder.sums(this, key, add));
    if (add.getColumnsCount() == 0) {
      throw new Refusal(Reason.INVALID_REQUEST, "add names no columns");
    }
    put((add.hasTtlSeconds() ? put.setTtlSeconds(add.getTtlSeconds()) : put).build());
  }

  /** A scalar's stored form after the operations so far, or null if it has no value. */
  private @Nullable ByteString valueNow(Key key, Row before, ColumnSchema column) {
    RowDraft draft = drafts.get(key);
    Cell cell = draft == null ? null : draft.find(column);
    boolean deleted =
        (draft != null && draft.isDeleted())
            || deletedSpans.stream().anyMatch(span -> span.contains(key));
    if (cell == null && !deleted) {
      cell = Iterables.getFirst(before.cellsOf(column.id()), null);
    }
    return cell != null && cell.isLive(version.stamp()) ? cell.value() : null;
  }

  private <V> void change(Map<String, V> values, BiConsumer<ColumnSchema, V> change) {
    if (values.isEmpty()) {
      return;
    }
    for (Map.Entry<String, V> entry : values.entrySet()) {
      ColumnSchema column = table.valueColumn(entry.getKey());
      try {
        change.accept(column, entry.getValue());
      } catch (Refusal refusal) {
        throw refusal.at("column " + column.name());
      }
    }
  }

  private void deleteCells(DeleteCells delete) {
    if (delete.getColumnsCount() == 0) {
      throw new Refusal(Reason.INVALID_REQUEST, "delete_cells names no columns");
    }
    RowDraft draft = draft(delete.getClusteringKeyList());
    for (String name : delete.getColumnsList()) {
      draft.clear(table.valueColumn(name));
    }
  }

  private void delete(KeyRange range) {
    if (range.getPrefixCount() == table.clusteringKey().size()
        && !range.hasLower()
        && !range.hasUpper()) {
      draft(range.getPrefixList()).delete();
      return;
    }
    for (KeySpan span : KeyRanges.spans(table, partition, range)) {
      drafts.subMap(span.from(), span.to()).clear();
      deletedSpans.add(span);
      countKeys(span.from().bytes().length + span.to().bytes().length);
    }
  }

  private RowDraft draft(List<Value> clusteringKey) {
    Key key = table.keys().row(partition, clusteringKey);
    RowDraft draft = drafts.get(key);
    if (draft == null) {
      countKeys(key.bytes().length);
      draft = new RowDraft(version, this::countCell);
      drafts.put(key, draft);
    }
    return draft;
  }

  private void countCell() {
    Limits.check("the mutation", ++cells, Limits.CELLS, "cells or more");
  }

  /** Every stored key repeats the partition key, so keys can outgrow the request many times. */
  private void countKeys(int bytes) {
    keyBytes += bytes;
    Limits.check("the mutation", keyBytes, Limits.MUTATION_BYTES, "bytes of keys or more");
  }

  private RowSet finish() {
    Version earlier = new Version(version.timestamp() - 1, 0, version.stamp(), 0);
    TreeMap<Key, Row> rows = new TreeMap<>();
    drafts.forEach((key, draft) -> rows.put(key, draft.toRow(earlier)));
    List<RangeDelete> deletes = new ArrayList<>(deletedSpans.size());
    for (KeySpan span : deletedSpans) {
      deletes.add(
          new RangeDelete(
              span, drafts.subMap(span.from(), span.to()).isEmpty() ? version : earlier));
    }
    return RowSet.ofMutation(rows, deletes);
  }
}
