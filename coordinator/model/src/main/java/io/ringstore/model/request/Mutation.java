package io.ringstore.model.request;

import io.ringstore.model.failure.Limits;
import io.ringstore.model.failure.Refusal;
import io.ringstore.model.key.Key;
import io.ringstore.model.key.KeySpan;
import io.ringstore.model.row.RangeDelete;
import io.ringstore.model.row.Row;
import io.ringstore.model.row.RowSet;
import io.ringstore.model.row.Version;
import io.ringstore.model.schema.ColumnSchema;
import io.ringstore.model.schema.TableSchema;
import io.ringstore.v1.DeleteCells;
import io.ringstore.v1.KeyRange;
import io.ringstore.v1.MutateRequest;
import io.ringstore.v1.Operation;
import io.ringstore.v1.Put;
import io.ringstore.v1.Reason;
import io.ringstore.v1.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiConsumer;

/**
 * Turns a request's operations into the rows and range deletes that replicas merge.
 *
 * <p>All of them share one timestamp, and deletes win ties. So that operations still take effect in
 * order, a delete discards what the mutation has put before it, and is dated one microsecond
 * earlier if the mutation puts something inside it afterwards.
 */
public final class Mutation {
  private final TableSchema table;
  private final Key partition;
  private final Version version;
  private final TreeMap<Key, RowDraft> drafts = new TreeMap<>();
  private final List<KeySpan> deletedSpans = new ArrayList<>();
  private long cells;
  private long keyBytes;

  private Mutation(TableSchema table, Key partition, Version version) {
    this.table = table;
    this.partition = partition;
    this.version = version;
  }

  /** The same request and stamp always give the same bytes. Bad input gets a {@link Refusal}. */
  public static RowSet compile(
      TableSchema table, Key partition, MutateRequest request, long stamp) {
    if (request.getOperationsCount() == 0) {
      throw new Refusal(Reason.INVALID_REQUEST, "the mutation has no operations");
    }
    Limits.check("the mutation", request.getOperationsCount(), Limits.OPERATIONS, "operations");
    long timestamp = request.hasTimestampMicros() ? request.getTimestampMicros() : stamp;
    Mutation mutation = new Mutation(table, partition, new Version(timestamp, 0, stamp, 0));
    for (int i = 0; i < request.getOperationsCount(); i++) {
      try {
        mutation.apply(request.getOperations(i));
      } catch (Refusal refusal) {
        throw request.getOperationsCount() == 1 ? refusal : refusal.at("operation " + i);
      }
    }
    RowSet rows = mutation.finish();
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
      case ADD, KIND_NOT_SET ->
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

  private <V> void change(Map<String, V> values, BiConsumer<ColumnSchema, V> change) {
    if (values.isEmpty()) {
      return;
    }
    for (Map.Entry<String, V> entry : values.entrySet()) {
      ColumnSchema column = valueColumn(entry.getKey());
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
      draft.clear(valueColumn(name));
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

  private ColumnSchema valueColumn(String name) {
    ColumnSchema column = table.column(name);
    if (table.isKey(column)) {
      throw new Refusal(
          Reason.INVALID_REQUEST, "column %s is part of the key, and belongs there alone", name);
    }
    return column;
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
