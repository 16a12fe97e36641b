package io.ringstore.storage;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** What the table should read as. It remembers every delete, and never frees or purges. */
final class PlainTable {
  static final int PARTITIONS = 6;
  static final int ROWS = 120;

  private record Written(long timestamp, long expiry, String value) {}

  private final Map<List<?>, Written> cells = new HashMap<>();
  private final long[][] deletedAt = new long[PARTITIONS][ROWS];

  void put(int p, int c, String column, String value, long timestamp, long expiry) {
    for (String name : List.of("row", column)) {
      cells.merge(
          List.of(p, c, name),
          new Written(timestamp, expiry, value),
          (a, b) -> a.timestamp > b.timestamp ? a : b);
    }
  }

  void delete(int p, int first, int last, long timestamp) {
    for (int c = first; c <= last; c++) {
      deletedAt[p][c] = Math.max(deletedAt[p][c], timestamp);
    }
  }

  /** The live rows from {@code first} to {@code last}, each as "p c a b". */
  List<String> read(int p, int first, int last, long now) {
    List<String> rows = new ArrayList<>();
    for (int c = first; c <= last; c++) {
      String a = value(p, c, "a", now);
      String b = value(p, c, "b", now);
      if (!(value(p, c, "row", now) + a + b).isEmpty()) {
        rows.add(p + " " + c + " " + a + " " + b);
      }
    }
    return rows;
  }

  private String value(int p, int c, String column, long now) {
    Written cell = cells.get(List.of(p, c, column));
    return cell != null && cell.timestamp > deletedAt[p][c] && now < cell.expiry ? cell.value : "";
  }
}
