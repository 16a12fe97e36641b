package io.ringstore.storage;

import io.ringstore.model.key.Key;
import io.ringstore.model.key.KeySpan;
import io.ringstore.model.key.TokenRange;
import io.ringstore.model.row.KeyedRow;
import io.ringstore.storage.engine.Batch;
import io.ringstore.storage.engine.Engine;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * The result of rereading one range.
 *
 * @param entries the rows and range deletes that were read
 * @param matched whether they added up to the range's digests and counts
 */
public record Audit(long entries, boolean matched) {
  private record Start(Engine.View view, Tally kept, long revision) {}

  static Audit of(StoreCore core, Ledger ledger, int range) {
    Start start =
        core.betweenTurns(
            () -> new Start(core.engine.view(), ledger.copyOf(range), ledger.revision(range)));
    Tally actual = new Tally(start.kept.range);
    long entries;
    try (Engine.View view = start.view) {
      entries = core.reading(() -> addUp(view, actual.range.keys(ledger.table()), actual));
    }
    boolean matched =
        Arrays.equals(actual.digests, start.kept.digests)
            && Arrays.equals(actual.counts, start.kept.counts);
    if (matched && !start.kept.unaudited) {
      return new Audit(entries, true);
    }
    return core.betweenTurns(
        () -> {
          boolean stillApplies = core.isCurrent(ledger) && ledger.revision(range) == start.revision;
          if (stillApplies) {
            core.ledgers.commit(
                core.engine, new Batch(), corrections(ledger.table(), actual, start.kept));
            ledger.markAudited(range);
          }
          return new Audit(entries, start.kept.unaudited || !stillApplies);
        });
  }

  private static long addUp(Engine.View view, KeySpan keys, Tally tally) {
    long entries = 0;
    try (Engine.Cursor rows = view.cursor(keys.from().bytes(), keys.to().bytes(), false)) {
      for (; rows.advance(); entries++) {
        Key key = Key.wrap(rows.key());
        tally.add(Delta.ofRow(key, null, KeyedRow.wrap(key, rows.value())));
      }
    }
    try (Engine.Cursor deletes =
        view.cursor(
            Records.in(Records.DELETES, keys.from()),
            Records.in(Records.DELETES, keys.to()),
            false)) {
      for (; deletes.advance(); entries++) {
        tally.add(Delta.ofDelete(StoredDeletes.parse(deletes.value()), 1));
      }
    }
    return entries;
  }

  /** Differences rather than values, so they stay right whatever has been written meanwhile. */
  private static List<Delta> corrections(int table, Tally actual, Tally kept) {
    List<Delta> corrections = new ArrayList<>();
    for (int i = 0; i < Segments.PER_RANGE; i++) {
      TokenRange segment = actual.range.part(i, Segments.PER_RANGE);
      if (segment != null) {
        Delta delta = new Delta(table, segment.first());
        delta.digest = actual.digests[i] - kept.digests[i];
        delta.freeDue = Tally.AT_ONCE;
        corrections.add(delta);
      }
    }
    Arrays.setAll(corrections.get(0).counts, i -> actual.counts[i] - kept.counts[i]);
    return corrections;
  }
}
