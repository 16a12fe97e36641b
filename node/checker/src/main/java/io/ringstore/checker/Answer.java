package io.ringstore.checker;

import java.util.List;
import java.util.Map;

/** What a client is told. Rows are values by row number. */
public sealed interface Answer {
  /** One sum for each add, in order. */
  record Applied(List<Long> sums) implements Answer {
    @Override
    public String toString() {
      return sums.isEmpty() ? "applied" : "sums " + sums;
    }
  }

  /** The first guard that failed, and those of all the guards' rows that exist. */
  record Unmet(int guard, Map<Integer, Long> rows) implements Answer {
    @Override
    public String toString() {
      return "guard " + guard + " failed on " + rows;
    }
  }

  record Found(Map<Integer, Long> rows) implements Answer {
    @Override
    public String toString() {
      return rows.toString();
    }
  }
}
