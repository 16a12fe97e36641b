package io.ringstore.checker;

import java.util.ArrayList;
import java.util.List;
import java.util.function.LongSupplier;

/**
 * What clients asked of one partition, which began empty, and what they were told. Thread-safe.
 *
 * <p>The cost of a check grows exponentially with the writes in doubt, so a workload should stop
 * writing to a partition that {@link #isCrowded is crowded}.
 */
public final class PartitionHistory {
  private static final int MOST_IN_DOUBT = 10;

  /** No single order of the actions explains what the clients were told. */
  public static final class Violation extends AssertionError {
    private static final long serialVersionUID = 1;

    Violation(String message) {
      super(message);
    }
  }

  /** An action under way. It stays in doubt unless one of the methods is called. */
  public final class Entry {
    private Event event;

    private Entry(Event event) {
      this.event = event;
    }

    /** A later answer, to a repeat of the same request, must equal the first. */
    public void answered(Answer answer) {
      synchronized (PartitionHistory.this) {
        if (event.answer() == null) {
          event = new Event(event.action(), event.invokedMicros(), micros.getAsLong(), answer);
        } else if (!answer.equals(event.answer())) {
          contradictions.add(
              "%s was answered with %s, and its repeat with %s"
                  .formatted(event.action(), event.answer(), answer));
        }
      }
    }

    /** No attempt changed anything, or ever will. */
    public void notApplied() {
      synchronized (PartitionHistory.this) {
        entries.remove(this);
      }
    }

    private boolean isWriteInDoubt() {
      return event.answer() == null && event.action() instanceof Action.Write;
    }
  }

  private final String name;
  private final LongSupplier micros;
  private final List<Entry> entries = new ArrayList<>();
  private final List<String> contradictions = new ArrayList<>();

  /** {@code micros} is one clock for all clients, which never goes back. */
  public PartitionHistory(String name, LongSupplier micros) {
    this.name = name;
    this.micros = micros;
  }

  /** Call this before the first attempt is sent. */
  public synchronized Entry begin(Action action) {
    Entry entry = new Entry(new Event(action, micros.getAsLong(), Event.NEVER, null));
    entries.add(entry);
    return entry;
  }

  public synchronized long answers() {
    return entries.stream().filter(entry -> entry.event.answer() != null).count();
  }

  /** The writes that are under way, or ended with an unknown outcome. */
  public synchronized long inDoubt() {
    return entries.stream().filter(Entry::isWriteInDoubt).count();
  }

  public boolean isCrowded() {
    return inDoubt() >= MOST_IN_DOUBT;
  }

  /** Throws a {@link Violation} with a counterexample, unless the history is linearizable. */
  public synchronized void check() {
    List<Event> events =
        entries.stream()
            .filter(entry -> entry.event.answer() != null || entry.isWriteInDoubt())
            .map(entry -> entry.event)
            .toList();
    contradictions.stream()
        .findFirst()
        .or(() -> new Search(events).counterexample())
        .ifPresent(
            why -> {
              throw new Violation(name + " is not linearizable: " + why);
            });
  }
}
