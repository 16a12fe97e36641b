package io.ringstore.model.value;

/** A map, stored as one cell for each key. */
public record MapType(ScalarType key, ScalarType value) implements ColumnType {
  @Override
  public String toString() {
    return "map<" + key + "," + value + ">";
  }
}
