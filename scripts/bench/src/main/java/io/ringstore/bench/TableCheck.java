package io.ringstore.bench;

import io.ringstore.cli.load.Ledger;
import java.nio.ByteBuffer;
import java.util.BitSet;

/** Checks one reading of a whole table whose keys start at 0: every row once, and current. */
final class TableCheck {
  private final Ledger ledger;
  private final BitSet seen = new BitSet();
  private long rows;

  TableCheck(Ledger ledger) {
    this.ledger = ledger;
  }

  /** Ends the benchmark if any read so far was at fault: its figures would mean nothing. */
  static void requireNoFaults(Ledger ledger) {
    if (!ledger.examples().isEmpty()) {
      throw new IllegalStateException("a read was wrong: " + ledger.examples());
    }
  }

  synchronized void add(long key, ByteBuffer value) {
    ledger.judgeAtRest(key, value);
    rows++;
    if (key >= 0 && key < ledger.rows()) {
      seen.set((int) key);
    }
  }

  synchronized void requireComplete() {
    requireNoFaults(ledger);
    if (rows != ledger.rows() || seen.cardinality() != rows) {
      throw new IllegalStateException(
          "read %d rows with %d distinct keys from a table of %d"
              .formatted(rows, seen.cardinality(), ledger.rows()));
    }
  }
}
