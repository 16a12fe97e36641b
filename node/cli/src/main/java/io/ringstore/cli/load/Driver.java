package io.ringstore.cli.load;

/**
 * One table of some store, as the load generator sees it: rows of a number and a blob. No call
 * blocks; each ends with exactly one {@link Reply#done} or {@link Reply#failed}, on any thread.
 */
public interface Driver {
  void write(long key, byte[] value, Reply reply);

  void delete(long key, Reply reply);

  void read(long key, Reply reply);

  /** Reads the keys from {@code first} on, in order. They lie in one partition of a wide table. */
  void slice(long first, int count, Reply reply);

  /** Whether writes to one key take effect in call order, even while several are in flight. */
  default boolean keepsCallOrder() {
    return true;
  }
}
