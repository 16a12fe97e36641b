package io.ringstore.fuzz;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/**
 * Gives a decoder damaged input. The decoder must take each input or refuse it with an error that
 * the test has named, must not hang, and must not allocate out of proportion to the input.
 *
 * <p>{@code -Dfuzz.seed=N} chooses other inputs, and {@code -Dfuzz.times=N} runs N times as many.
 */
public final class Fuzzer {
  /** Decodes, and checks what came out. */
  public interface Target {
    void accept(byte[] input) throws Exception;
  }

  private static final long SEED = Long.getLong("fuzz.seed", 1);
  private static final long TIMES = Long.getLong("fuzz.times", 1);
  private static final long HUNG_SECONDS = 60;
  private static final long FIXED_ALLOWANCE = 2 << 20;
  private static final long ALLOWANCE_PER_BYTE = 1 << 10;

  private final ThreadMXBean threads = ManagementFactory.getPlatformMXBean(ThreadMXBean.class);
  private final List<byte[]> samples;
  private final List<Predicate<Exception>> refusals = new ArrayList<>();
  private volatile byte[] current = new byte[0];

  private Fuzzer(List<byte[]> samples) {
    this.samples = samples;
  }

  /** {@code samples} are valid encodings, which the decoder must take. */
  public static Fuzzer of(List<byte[]> samples) {
    return new Fuzzer(samples);
  }

  /** Allows errors of this class, if their whole message matches the pattern. */
  public Fuzzer allowing(Class<? extends Exception> type, String message) {
    Predicate<String> named = Pattern.compile(message).asMatchPredicate();
    refusals.add(e -> type.isInstance(e) && e.getMessage() != null && named.test(e.getMessage()));
    return this;
  }

  /** Throws AssertionError, with the seed and the input, at the first fault. */
  public void run(int inputs, Target target) {
    FutureTask<Boolean> task = new FutureTask<>(() -> feed(inputs * TIMES, target), true);
    Thread thread = new Thread(task, "fuzzer");
    thread.setDaemon(true);
    thread.start();
    try {
      task.get(HUNG_SECONDS * TIMES, TimeUnit.SECONDS);
    } catch (ExecutionException | TimeoutException | InterruptedException e) {
      Throwable fault = e instanceof ExecutionException ? e.getCause() : e;
      throw new AssertionError(
          "%s with -Dfuzz.seed=%d, at input %s"
              .formatted(fault, SEED, HexFormat.of().formatHex(current)),
          fault);
    }
  }

  private void feed(long inputs, Target target) {
    for (byte[] sample : samples) {
      if (!takes(target, sample)) {
        throw new AssertionError("a valid sample was refused");
      }
    }
    Damage damage = new Damage(samples, SEED);
    for (long i = 0; i < inputs; i++) {
      byte[] input = damage.next();
      long allowance = FIXED_ALLOWANCE + ALLOWANCE_PER_BYTE * input.length;
      // The first run down a path also loads its classes, so an excess is measured again.
      if (allocation(target, input) > allowance) {
        long bytes = allocation(target, input);
        if (bytes > allowance) {
          throw new AssertionError(input.length + " bytes of input took " + bytes + " of memory");
        }
      }
    }
  }

  private long allocation(Target target, byte[] input) {
    long before = threads.getCurrentThreadAllocatedBytes();
    takes(target, input);
    return threads.getCurrentThreadAllocatedBytes() - before;
  }

  private boolean takes(Target target, byte[] input) {
    current = input;
    try {
      target.accept(input.clone());
      return true;
    } catch (Exception e) {
      if (refusals.stream().noneMatch(allowed -> allowed.test(e))) {
        throw new AssertionError("an unnamed error: " + e, e);
      }
      return false;
    }
  }
}
