package io.ringstore.bench;

import java.util.Optional;
import java.util.concurrent.CompletionStage;

/** A linearizable table of rows with a version and a blob. A missing row is at version 0. */
interface Versions {
  /** The answer to a conditional write, and the row's version after it. */
  record Answer(boolean applied, long version) {}

  /** Adds 1 to a row's version, whatever it is. */
  interface Adder {
    CompletionStage<?> add(long key);
  }

  /** Writes the value and the next version, if the row is at {@code expected}. */
  CompletionStage<Answer> advance(long key, long expected, byte[] value);

  /** A linearizable read. It blocks. */
  long version(long key);

  /** Empty if the store has no add that is safe to retry. */
  Optional<Adder> adder();

  /** The same table, with all requests for a row sent through one coordinator. */
  Versions throughOneCoordinator();
}
