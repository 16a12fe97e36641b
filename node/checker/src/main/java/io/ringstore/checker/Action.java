package io.ringstore.checker;

import static java.util.stream.Collectors.joining;

import java.util.List;

/** What a client asks of one partition, whose rows are numbered and hold one number each. */
public sealed interface Action {
  /** Applies the changes in order, if all the guards hold. */
  record Write(List<Guard> guards, List<Change> changes) implements Action {
    /** A write with no guard. */
    public static Write of(Change... changes) {
      return new Write(List.of(), List.of(changes));
    }

    public static Write when(Guard guard, Change... changes) {
      return new Write(List.of(guard), List.of(changes));
    }

    @Override
    public String toString() {
      String then = changes.stream().map(Change::toString).collect(joining(", "));
      return guards.isEmpty()
          ? then
          : guards.stream().map(Guard::toString).collect(joining(" and ", "if ", ": ")) + then;
    }
  }

  record Get(int row) implements Action {
    @Override
    public String toString() {
      return "get r" + row;
    }
  }

  /** Reads the whole partition in one page. */
  record Slice(boolean reverse) implements Action {
    @Override
    public String toString() {
      return "get all";
    }
  }
}
