package io.ringstore.routing.peer;

import java.util.concurrent.atomic.AtomicLong;

/** A bound on the bytes that some kind of work holds, over all event loops. Thread-safe. */
public final class Budget {
  private final long limit;
  private final AtomicLong used = new AtomicLong();

  public Budget(long limit) {
    this.limit = limit;
  }

  /** Succeeds while anything is left, so that an item of any permitted size can pass. */
  public boolean tryTake(long bytes) {
    return tryTakeMore(bytes, 0);
  }

  /** The same for a taker that holds some already, which does not count against it. */
  public boolean tryTakeMore(long bytes, long held) {
    if (used.get() - held >= limit) {
      return false;
    }
    used.addAndGet(bytes);
    return true;
  }

  public boolean isHalfUsed() {
    return used.get() >= limit / 2;
  }

  public long used() {
    return used.get();
  }

  public void giveBack(long bytes) {
    used.addAndGet(-bytes);
  }
}
