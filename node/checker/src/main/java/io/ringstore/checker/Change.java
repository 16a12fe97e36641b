package io.ringstore.checker;

/** One step of a write. */
public sealed interface Change {
  /** A {@code ttlSeconds} of 0 is never. */
  record Put(int row, long value, int ttlSeconds) implements Change {
    public Put(int row, long value) {
      this(row, value, 0);
    }

    @Override
    public String toString() {
      return "r" + row + " = " + value + (ttlSeconds == 0 ? "" : " for " + ttlSeconds + " s");
    }
  }

  record Add(int row, long amount) implements Change {
    @Override
    public String toString() {
      return "r" + row + " += " + amount;
    }
  }

  record DeleteRow(int row) implements Change {
    @Override
    public String toString() {
      return "delete r" + row;
    }
  }

  /** Both ends are included. */
  record DeleteRange(int first, int last) implements Change {
    @Override
    public String toString() {
      return "delete r" + first + "..r" + last;
    }
  }

  record DeletePartition() implements Change {
    @Override
    public String toString() {
      return "delete all";
    }
  }
}
