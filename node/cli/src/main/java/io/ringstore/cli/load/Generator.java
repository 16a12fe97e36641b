package io.ringstore.cli.load;

import java.time.Duration;

/**
 * Drives a store in a closed loop: a fixed number of operations are in flight, and each one that
 * ends starts the next from its callback. Let one run end before the next starts.
 *
 * @param deletePercent the share of a workload's writes that become deletes
 */
public record Generator(
    Driver driver, Ledger ledger, int inFlight, Checks checks, int deletePercent) {
  /** How long a pass over all rows waits for a cluster that serves nothing. */
  private static final Duration PATIENCE = Duration.ofSeconds(60);

  /** What reads are held to. */
  public enum Checks {
    NONE,
    /** A value must have been written to its row, but may be stale. */
    CONTENT,
    /** It must also be no older than what was acknowledged or read before. */
    FRESHNESS
  }

  /** Writes every row. It is complete if it has as many operations as the ledger has rows. */
  public Run fill() {
    return Run.start(this, new Script.Sweep(Step.Kind.WRITE, ledger.rows(), PATIENCE));
  }

  /** Reads every row. It is complete if it has as many operations as the ledger has rows. */
  public Run readAll() {
    return Run.start(this, new Script.Sweep(Step.Kind.READ, ledger.rows(), PATIENCE));
  }

  public Run run(Workload workload, Duration length) {
    return Run.start(this, timed(workload, length));
  }

  /** An open loop: operations start at a fixed rate, however slowly the earlier ones end. */
  public Run runAt(Workload workload, Duration length, double perSecond) {
    return Run.startAt(this, timed(workload, length), perSecond);
  }

  private Script timed(Workload workload, Duration length) {
    return new Script.Timed(workload, length, ledger, deletePercent, driver.keepsCallOrder());
  }
}
