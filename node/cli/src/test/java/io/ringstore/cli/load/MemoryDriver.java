package io.ringstore.cli.load;

import java.nio.ByteBuffer;
import java.util.TreeMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** A store in a map, served by one thread, that can be given a flaw. */
final class MemoryDriver implements Driver, AutoCloseable {
  enum Flaw {
    NONE,
    /** Some calls fail: writes before or after they are applied. That breaks no promise. */
    FAILS_HONESTLY,
    DROPS_WRITES,
    DROPS_DELETES,
    DAMAGES_VALUES,
    APPLIES_REFUSED_WRITES
  }

  volatile Flaw flaw = Flaw.NONE;

  private final ExecutorService thread = Executors.newSingleThreadExecutor();
  private final TreeMap<Long, byte[]> rows = new TreeMap<>();
  private long calls;

  @Override
  public void write(long key, byte[] value, Reply reply) {
    thread.execute(
        () -> {
          Flaw now = flaw;
          boolean fails = now == Flaw.FAILS_HONESTLY && ++calls % 5 == 0;
          if (now == Flaw.DAMAGES_VALUES) {
            value[value.length - 1]++;
          }
          boolean applied = now != Flaw.DROPS_WRITES && (!fails || calls % 10 == 0);
          if (applied) {
            rows.put(key, value);
          }
          if (fails || now == Flaw.APPLIES_REFUSED_WRITES) {
            reply.failed(new IllegalStateException("planted"), !fails || !applied);
          } else {
            reply.done();
          }
        });
  }

  @Override
  public void delete(long key, Reply reply) {
    thread.execute(
        () -> {
          if (flaw != Flaw.DROPS_DELETES) {
            rows.remove(key);
          }
          reply.done();
        });
  }

  @Override
  public void read(long key, Reply reply) {
    slice(key, 1, reply);
  }

  @Override
  public void slice(long first, int count, Reply reply) {
    thread.execute(
        () -> {
          if (flaw == Flaw.FAILS_HONESTLY && ++calls % 5 == 0) {
            reply.failed(new IllegalStateException("planted"), true);
            return;
          }
          rows.subMap(first, first + count).forEach((k, v) -> reply.row(k, ByteBuffer.wrap(v)));
          reply.done();
        });
  }

  @Override
  public void close() {
    thread.shutdownNow();
  }
}
