package io.ringstore.checker;

import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/**
 * Makes up actions for one partition. No two puts have the same value, so a lost or repeated write
 * shows, and guards compare with recent values, so that many hold. Thread-safe.
 */
public final class RandomActions {
  private static final int ROWS = 3;
  private static final int PUT_STEP = 1_000;

  private final Random random;
  private final long[] lastPut = new long[ROWS];
  private long puts;

  public RandomActions(Random random) {
    this.random = random;
  }

  public synchronized Action read() {
    return random.nextBoolean() ? new Action.Get(row()) : new Action.Slice(random.nextBoolean());
  }

  public synchronized Action.Write write() {
    List<Guard> guards = Stream.generate(this::guard).limit(random.nextInt(5) / 2).toList();
    return new Action.Write(
        guards, Stream.generate(this::change).limit(1 + random.nextInt(4) / 3).toList());
  }

  private Guard guard() {
    int row = row();
    Guard.Test[] tests = Guard.Test.values();
    return new Guard(row, tests[random.nextInt(tests.length)], lastPut[row]);
  }

  private Change change() {
    int row = row();
    return switch (random.nextInt(12)) {
      case 0 -> new Change.DeleteRow(row);
      case 1 -> new Change.DeleteRange(row, random.nextInt(row, ROWS));
      case 2 -> new Change.DeletePartition();
      case 3, 4, 5, 6 -> new Change.Add(row, random.nextInt(1, PUT_STEP / 10));
      default -> {
        lastPut[row] = ++puts * PUT_STEP;
        yield new Change.Put(row, lastPut[row], random.nextInt(5) == 0 ? random.nextInt(1, 4) : 0);
      }
    };
  }

  private int row() {
    return random.nextInt(ROWS);
  }
}
