package io.ringstore.model.schema;

import io.ringstore.model.value.ColumnType;
import io.ringstore.model.value.ScalarType;

/**
 * A column with its type parsed.
 *
 * @param position its place among all of the table's columns: partition key, clustering key, others
 */
public record ColumnSchema(int id, String name, ColumnType type, boolean descending, int position) {
  /** The type of a key column, which is never a set or a map. */
  public ScalarType keyType() {
    return (ScalarType) type;
  }
}
