package io.ringstore.server.api;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;

/**
 * A bound on the memory that clients' calls hold while the node waits for those clients. A slow one
 * is left alone while there is room. Once a call finds none, the slow ones are evicted.
 * Thread-safe.
 */
final class Room {
  /** A call that holds less has half the limit again, so that large ones cannot shut it out. */
  static final int LARGE_BYTES = 512 << 10;

  private static final long SWEEP_GAP_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

  private final long limit;
  private final long patienceNanos;
  private final LongSupplier nanoTime;
  private final AtomicLong used = new AtomicLong();
  private final AtomicLong nextSweepNanos;
  private final Set<Share> shares = ConcurrentHashMap.newKeySet();

  /** A call is slow if it has not given back within {@code patience} as much as it held. */
  Room(long limit, Duration patience, LongSupplier nanoTime) {
    this.limit = limit;
    this.patienceNanos = patience.toNanos();
    this.nanoTime = nanoTime;
    this.nextSweepNanos = new AtomicLong(nanoTime.getAsLong());
  }

  /** {@code end} must end the call and free what it holds, without its client's help. */
  Share newShare(Runnable end) {
    return new Share(end);
  }

  long used() {
    return used.get();
  }

  private void evictTheSlow() {
    long now = nanoTime.getAsLong();
    long due = nextSweepNanos.get();
    if (now - due >= 0 && nextSweepNanos.compareAndSet(due, now + SWEEP_GAP_NANOS)) {
      shares.stream().filter(share -> share.isSlow(now)).forEach(Share::evict);
    }
  }

  /** What one call holds. It must be closed. */
  final class Share {
    private final Runnable end;
    private volatile long bytes;

    /** What it held at {@link #sinceNanos}, and has yet to give back. */
    private long owed;

    private long sinceNanos;
    private boolean listed;
    private boolean closed;

    private Share(Runnable end) {
      this.end = end;
    }

    /** Whether it may take more. It says yes while anything is left, so that any size can pass. */
    boolean fits(long more) {
      if (used.get() < (bytes + more < LARGE_BYTES ? limit + limit / 2 : limit)) {
        return true;
      }
      evictTheSlow();
      return false;
    }

    /** Some bytes cannot be refused, such as a write's result. At twice the limit they evict. */
    void add(long more) {
      long after = take(more);
      if (after > 2 * limit && after - more >= limit) {
        evict();
        evictTheSlow();
      }
    }

    synchronized void remove(long less) {
      if (closed) {
        return;
      }
      used.addAndGet(-less);
      bytes -= less;
      owed -= less;
      if (owed <= 0 && bytes > 0) {
        owed = bytes;
        sinceNanos = nanoTime.getAsLong();
      }
    }

    synchronized void clear() {
      remove(bytes);
    }

    /** Says whether it was open. From now on it holds nothing, whatever it is told. */
    @CanIgnoreReturnValue
    synchronized boolean close() {
      if (closed) {
        return false;
      }
      clear();
      closed = true;
      shares.remove(this);
      return true;
    }

    private synchronized long take(long more) {
      if (closed) {
        return 0;
      }
      if (!listed) {
        listed = shares.add(this);
      }
      if (bytes == 0) {
        owed = more;
        sinceNanos = nanoTime.getAsLong();
      }
      bytes += more;
      return used.addAndGet(more);
    }

    private synchronized boolean isSlow(long now) {
      return bytes > 0 && now - sinceNanos > patienceNanos;
    }

    private void evict() {
      if (close()) {
        end.run();
      }
    }
  }
}
