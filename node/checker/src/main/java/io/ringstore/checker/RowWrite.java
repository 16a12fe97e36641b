package io.ringstore.checker;

/**
 * A write to an ordinary table, with all its retries. Its outcome is unknown until it is told one.
 * Times are true microseconds since 1970.
 */
public final class RowWrite {
  final long value;
  final boolean delete;
  final long ttlMicros;
  final long invoked;
  final boolean quorum;

  /** Bounds on its timestamp, until that is known. */
  volatile long earliest;

  volatile long latest = Event.NEVER - 1;
  volatile long acknowledged = Event.NEVER;
  volatile boolean notApplied;

  private RowWrite(long value, boolean delete, long ttlSeconds, long invoked, boolean quorum) {
    this.value = value;
    this.delete = delete;
    this.ttlMicros = ttlSeconds * 1_000_000;
    this.invoked = invoked;
    this.quorum = quorum;
    this.earliest = invoked - RowHistory.SLACK_MICROS;
  }

  /** No other put to its rows may have this value. A {@code ttlSeconds} of 0 is never. */
  public static RowWrite put(long value, long ttlSeconds, long invoked, boolean quorum) {
    return new RowWrite(value, false, ttlSeconds, invoked, quorum);
  }

  public static RowWrite delete(long invoked, boolean quorum) {
    return new RowWrite(0, true, 0, invoked, quorum);
  }

  public void stampedAt(long micros) {
    earliest = micros;
    latest = micros;
  }

  public void acknowledgedAt(long micros) {
    acknowledged = micros;
  }

  /** No attempt changed anything, or ever will. */
  public void notApplied() {
    notApplied = true;
  }

  boolean isAcknowledged() {
    return acknowledged != Event.NEVER;
  }

  /** The least timestamp of a put that outlives this write. Deletes win ties. */
  long floor() {
    return earliest + (delete ? 1 : 0);
  }

  @Override
  public String toString() {
    String outcome =
        isAcknowledged() ? "acknowledged " + acknowledged + (quorum ? "" : " at ONE") : "unknown";
    return "%s, invoked %d, stamp %s: %s"
        .formatted(
            delete ? "delete" : "put " + value + (ttlMicros == 0 ? "" : " for " + ttlMicros),
            invoked,
            earliest == latest ? Long.toString(earliest) : "unknown",
            notApplied ? "not applied" : outcome);
  }
}
