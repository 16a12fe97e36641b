package io.ringstore.checker;

import static java.util.Comparator.comparingInt;
import static java.util.Comparator.comparingLong;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * Looks for an order of one partition's events that respects real time and explains every answer.
 *
 * <p>It extends the order that explains the most answers, and of those the one that uses the fewest
 * writes in doubt. An order is dropped if another has reached the same state and answers with only
 * some of its writes in doubt, since that one can still do all that this one can.
 */
final class Search {
  private static final int MOST_ORDERS = 2_000_000;
  private static final int SHOWN_BEFORE = 8;

  /** The start of an order. The sets hold indexes into {@code answered} and {@code doubtful}. */
  private record Order(
      Model state, BitSet explained, BitSet used, @Nullable Order before, @Nullable Event last) {}

  private record Position(Model state, BitSet explained) {}

  private final List<Event> answered = new ArrayList<>();
  private final List<Event> doubtful = new ArrayList<>();
  private final long originMicros;
  private final Map<Position, List<BitSet>> reached = new HashMap<>();
  private final Queue<Order> open =
      new PriorityQueue<>(
          comparingInt((Order order) -> -order.explained.cardinality())
              .thenComparingInt(order -> order.used.cardinality()));

  Search(List<Event> events) {
    events.stream()
        .sorted(comparingLong(Event::invokedMicros))
        .forEach(event -> (event.answer() == null ? doubtful : answered).add(event));
    originMicros = events.stream().mapToLong(Event::invokedMicros).min().orElse(0);
  }

  /** Where the longest order ends, if none is complete. */
  Optional<String> counterexample() {
    Order best = new Order(Model.empty(), new BitSet(), new BitSet(), null, null);
    offer(best);
    while (!open.isEmpty()) {
      Order order = open.remove();
      if (order.explained.cardinality() == answered.size()) {
        return Optional.empty();
      }
      if (reached.size() > MOST_ORDERS) {
        throw new IllegalStateException(
            "too many orders to try, with " + doubtful.size() + " writes in doubt");
      }
      if (order.explained.cardinality() > best.explained.cardinality()) {
        best = order;
      }
      extend(order);
    }
    return Optional.of(describe(best));
  }

  private void extend(Order order) {
    long horizon = horizon(order);
    List<Order> longer = new ArrayList<>();
    for (int i : unplaced(answered, order.explained, horizon)) {
      Event event = answered.get(i);
      for (Model aged : order.state.agedFor(event)) {
        Model.Step step = aged.run(event);
        if (step.answer().equals(event.answer())) {
          Order next = new Order(step.after(), with(order.explained, i), order.used, order, event);
          if (!(step.answer() instanceof Answer.Applied) && aged.equals(order.state)) {
            // What changes nothing and fits now can only lose by waiting.
            offer(next);
            return;
          }
          longer.add(next);
        }
      }
    }
    for (int i : unplaced(doubtful, order.used, horizon)) {
      Event event = doubtful.get(i);
      // It takes effect before the horizon, which limits what can have expired by then.
      Event bounded = new Event(event.action(), event.invokedMicros(), horizon, null);
      for (Model aged : order.state.agedFor(bounded)) {
        Model.Step step = aged.run(event);
        if (step.answer() instanceof Answer.Applied) {
          longer.add(new Order(step.after(), order.explained, with(order.used, i), order, event));
        }
      }
    }
    longer.forEach(this::offer);
  }

  /** The first answer that is not explained yet. What was invoked after it must come after it. */
  private long horizon(Order order) {
    long horizon = Event.NEVER;
    for (int i = order.explained.nextClearBit(0);
        i < answered.size() && answered.get(i).invokedMicros() <= horizon;
        i = order.explained.nextClearBit(i + 1)) {
      horizon = Math.min(horizon, answered.get(i).answeredMicros());
    }
    return horizon;
  }

  private static List<Integer> unplaced(List<Event> events, BitSet placed, long horizon) {
    List<Integer> indexes = new ArrayList<>();
    for (int i = placed.nextClearBit(0);
        i < events.size() && events.get(i).invokedMicros() <= horizon;
        i = placed.nextClearBit(i + 1)) {
      indexes.add(i);
    }
    return indexes;
  }

  private void offer(Order order) {
    List<BitSet> rivals =
        reached.computeIfAbsent(
            new Position(order.state, order.explained), position -> new ArrayList<>());
    for (BitSet rival : rivals) {
      if (rival.stream().allMatch(order.used::get)) {
        return;
      }
    }
    rivals.add(order.used);
    open.add(order);
  }

  private static BitSet with(BitSet set, int index) {
    BitSet larger = (BitSet) set.clone();
    larger.set(index);
    return larger;
  }

  private String describe(Order best) {
    Deque<String> lines = new ArrayDeque<>();
    for (Order order = best;
        order != null && order.last != null && lines.size() < SHOWN_BEFORE;
        order = order.before) {
      lines.addFirst(order.last.describe(originMicros));
    }
    lines.addFirst(
        "the longest order explains %s of %s answers, and ends with"
            .formatted(best.explained.cardinality(), answered.size()));
    lines.add("Then the rows are " + best.state + ", and none of these can come next:");
    long horizon = horizon(best);
    for (int i : unplaced(answered, best.explained, horizon)) {
      Event event = answered.get(i);
      Answer expected = best.state.agedFor(event).get(0).run(event).answer();
      lines.add(event.describe(originMicros) + ", expected " + expected);
    }
    for (int i : unplaced(doubtful, best.used, horizon)) {
      lines.add(doubtful.get(i).describe(originMicros));
    }
    return String.join("\n", lines);
  }
}
