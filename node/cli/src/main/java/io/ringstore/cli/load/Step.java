package io.ringstore.cli.load;

/** One operation on {@code count} rows from {@code row} on. Only a slice has more than one. */
record Step(Kind kind, int row, int count) {
  enum Kind {
    READ,
    SLICE,
    WRITE,
    DELETE,
    READ_THEN_WRITE
  }

  Step(Kind kind, int row) {
    this(kind, row, 1);
  }

  boolean changes() {
    return kind != Kind.READ && kind != Kind.SLICE;
  }
}
