package io.ringstore.cli.load;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Records what was written to each row, and judges what is read. A row's writes and deletes are
 * numbered from 1 in call order. A read may return any of them from the row's <i>floor</i> on: the
 * newest that had been acknowledged or read when the read began.
 *
 * <p>Rows are numbered from 0, and must not exist beforehand. Not thread-safe: a running {@link
 * Generator} guards it.
 */
public final class Ledger {
  public static final int MAX_ROWS = 10_000_000;

  private static final int MAX_EXAMPLES = 10;

  // A row's fields lie side by side, so that an operation touches one cache line.
  private static final int ISSUED = 0;
  private static final int FLOOR = 1;
  private static final int LAST_DELETE = 2;
  private static final int ACKED_DELETE = 3;
  private static final int REFUSED = 4;
  private static final int IN_FLIGHT = 5;
  private static final int FIELDS = 6;

  private final long firstKey;
  private final int valueBytes;
  private final Map<Fault, Long> faults = new EnumMap<>(Fault.class);
  private final List<String> examples = new ArrayList<>();
  private int[] fields;
  private int rows;

  /** {@code firstKey} is the key of row 0, and starts a partition of a wide table. */
  public Ledger(long firstKey, int rows, int valueBytes) {
    this.firstKey = firstKey;
    this.rows = rows;
    this.valueBytes = valueBytes;
    this.fields = new int[rows * FIELDS];
  }

  public int rows() {
    return rows;
  }

  public long count(Fault fault) {
    return faults.getOrDefault(fault, 0L);
  }

  /** The first few faults, in words. Empty if there were none. */
  public List<String> examples() {
    return List.copyOf(examples);
  }

  /** Judges a row that was read while nothing was being written. */
  public void judgeAtRest(long key, ByteBuffer value) {
    long row = key - firstKey;
    if (row < 0 || row >= rows) {
      reportStray(key);
    } else {
      judge((int) row, floor((int) row), value);
    }
  }

  /** Returns a row's next value, which the caller must store by some other way, such as a file. */
  public byte[] writeElsewhere(int row) {
    int version = begin(row, false);
    acknowledge(row, version, false);
    return value(row, version);
  }

  long key(int row) {
    return firstKey + row;
  }

  /** Adds a row and returns its number; at the limit, it returns the last row again. */
  int append() {
    rows = Math.min(MAX_ROWS, rows + 1);
    if (rows * FIELDS > fields.length) {
      fields = Arrays.copyOf(fields, Math.min(MAX_ROWS, rows * 2) * FIELDS);
    }
    return rows - 1;
  }

  /** Returns the version of a write or a delete that is about to be sent. */
  int begin(int row, boolean delete) {
    int at = row * FIELDS;
    int version = ++fields[at + ISSUED];
    fields[at + IN_FLIGHT]++;
    if (delete) {
      fields[at + LAST_DELETE] = version;
    }
    return version;
  }

  byte[] value(int row, int version) {
    return Payloads.make(key(row), version, valueBytes);
  }

  void acknowledge(int row, int version, boolean delete) {
    fields[row * FIELDS + IN_FLIGHT]--;
    raise(row, FLOOR, version);
    if (delete) {
      raise(row, ACKED_DELETE, version);
    }
  }

  void abandon(int row, int version, boolean notApplied) {
    fields[row * FIELDS + IN_FLIGHT]--;
    if (notApplied) {
      raise(row, REFUSED, version);
    }
  }

  boolean isBeingWritten(int row) {
    return fields[row * FIELDS + IN_FLIGHT] > 0;
  }

  int floor(int row) {
    return fields[row * FIELDS + FLOOR];
  }

  /** Judges a read that began at {@code floor}; a null value says that there was no row. */
  void judge(int row, int floor, @Nullable ByteBuffer value) {
    int at = row * FIELDS;
    if (value == null) {
      if (fields[at + LAST_DELETE] < floor) {
        report(Fault.LOST, key(row), "no row, after write " + floor);
      }
      return;
    }
    int version = Payloads.versionOf(key(row), value, valueBytes);
    int deleted = fields[at + ACKED_DELETE];
    if (version == Payloads.FOREIGN || version > fields[at + ISSUED]) {
      report(Fault.WRONG, key(row), "a value that this run never wrote");
    } else if (version == fields[at + REFUSED]) {
      report(Fault.WRONG, key(row), "write " + version + ", which failed as not applied");
    } else if (version >= floor) {
      raise(row, FLOOR, version);
    } else if (version < deleted && deleted <= floor) {
      report(Fault.REVIVED, key(row), "write " + version + ", after delete " + deleted);
    } else {
      report(Fault.LOST, key(row), "write " + version + ", after write " + floor);
    }
  }

  void reportStray(long key) {
    report(Fault.WRONG, key, "a row that was not asked for, or out of order");
  }

  private void report(Fault fault, long key, String read) {
    faults.merge(fault, 1L, Long::sum);
    if (examples.size() < MAX_EXAMPLES) {
      examples.add(
          "%s: key %d read as %s".formatted(fault.name().toLowerCase(Locale.ROOT), key, read));
    }
  }

  private void raise(int row, int field, int version) {
    int at = row * FIELDS + field;
    fields[at] = Math.max(fields[at], version);
  }
}
