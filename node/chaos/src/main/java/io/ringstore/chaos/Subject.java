package io.ringstore.chaos;

/** One partition under test, with its history. Thread-safe. */
interface Subject {
  void write(Caller caller);

  void read(Caller caller);

  /** Whether a longer history would be costly to check. It is only read from then on. */
  boolean isFull();

  /** Reads all of it, once the replicas have converged. Says whether there was an answer. */
  boolean readSettled(Caller caller);

  /** Throws if a promise was broken. Returns how many answers were checked. */
  long check();
}
