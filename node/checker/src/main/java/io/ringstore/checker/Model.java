package io.ringstore.checker;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** One partition, as a single machine would keep it. Never changed once made. */
record Model(NavigableMap<Integer, Model.Cell> rows) {
  /** How far the cluster's idea of an expiry may be from the clock of the history. */
  static final long EXPIRY_SLACK_MICROS = 1_000_000;

  /** A value that expires at some moment between two times. */
  record Cell(long value, long earliestMicros, long latestMicros) {
    Cell(long value) {
      this(value, Event.NEVER, Event.NEVER);
    }
  }

  record Step(Model after, Answer answer) {}

  static Model empty() {
    return new Model(new TreeMap<>());
  }

  /** Each state that expiry alone can lead to by the time that the event takes effect. */
  List<Model> agedFor(Event event) {
    List<Model> states = List.of(this);
    for (Map.Entry<Integer, Cell> row : rows.entrySet()) {
      Cell cell = row.getValue();
      if (cell.earliestMicros < event.answeredMicros()) {
        List<Model> next = new ArrayList<>();
        if (event.invokedMicros() <= cell.latestMicros) {
          next.addAll(states);
        }
        states.forEach(state -> next.add(state.without(row.getKey())));
        states = next;
      }
    }
    return states;
  }

  Step run(Event event) {
    if (event.action() instanceof Action.Write write) {
      return write(write, event);
    }
    return new Step(
        this,
        new Answer.Found(
            values(row -> !(event.action() instanceof Action.Get get) || get.row() == row)));
  }

  private Step write(Action.Write write, Event event) {
    List<Guard> guards = write.guards();
    for (int i = 0; i < guards.size(); i++) {
      if (!guards.get(i).holds(value(rows.get(guards.get(i).row())))) {
        return new Step(
            this,
            new Answer.Unmet(i, values(row -> guards.stream().anyMatch(g -> g.row() == row))));
      }
    }
    NavigableMap<Integer, Cell> next = new TreeMap<>(rows);
    List<Long> sums = new ArrayList<>();
    for (Change change : write.changes()) {
      if (change instanceof Change.Put put) {
        next.put(put.row(), cell(put, event));
      } else if (change instanceof Change.Add add) {
        long sum = next.getOrDefault(add.row(), new Cell(0)).value + add.amount();
        next.put(add.row(), new Cell(sum));
        sums.add(sum);
      } else if (change instanceof Change.DeleteRow delete) {
        next.remove(delete.row());
      } else if (change instanceof Change.DeleteRange range) {
        next.subMap(range.first(), true, range.last(), true).clear();
      } else {
        next.clear();
      }
    }
    return new Step(new Model(next), new Answer.Applied(sums));
  }

  private static Cell cell(Change.Put put, Event event) {
    if (put.ttlSeconds() == 0) {
      return new Cell(put.value());
    }
    long ttlMicros = put.ttlSeconds() * 1_000_000L;
    return new Cell(
        put.value(),
        event.invokedMicros() + ttlMicros - EXPIRY_SLACK_MICROS,
        event.answer() == null
            ? Event.NEVER
            : event.answeredMicros() + ttlMicros + EXPIRY_SLACK_MICROS);
  }

  private Model without(int row) {
    NavigableMap<Integer, Cell> rest = new TreeMap<>(rows);
    rest.remove(row);
    return new Model(rest);
  }

  private static @Nullable Long value(@Nullable Cell cell) {
    return cell == null ? null : cell.value;
  }

  private Map<Integer, Long> values(IntPredicate wanted) {
    Map<Integer, Long> values = new TreeMap<>();
    rows.forEach(
        (row, cell) -> {
          if (wanted.test(row)) {
            values.put(row, cell.value);
          }
        });
    return values;
  }

  @Override
  public String toString() {
    return values(row -> true).toString();
  }
}
