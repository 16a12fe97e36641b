package io.ringstore.model.value;

/** A set, stored as one cell for each element. */
public record SetType(ScalarType element) implements ColumnType {
  @Override
  public String toString() {
    return "set<" + element + ">";
  }
}
