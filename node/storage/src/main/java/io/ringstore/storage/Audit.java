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
 * The result of rereading some ranges.
 *
 * @param entries the rows and range deletes that were read
 * @param matched whether they added up to the ranges' digests and counts
 */
public record Audit(long entries, boolean matched) {
  /** One range: its tally as it was kept when the audit began, and as its rows add up. */
  private record Recount(int range, long revision, Tally kept, Tally actual) {
    Recount(Ledger ledger, int range) {
      this(
          range,
          ledger.revision(range),
          ledger.copyOf(range),
          new Tally(ledger.ranges().get(range)));
    }

    boolean isRight() {
      return !kept.unaudited
          && Arrays.equals(actual.segments.digests(), kept.segments.digests())
          && Arrays.equals(actual.segments.sizes(), kept.segments.sizes())
          && Arrays.equals(actual.counts, kept.counts);
    }
  }

  /** The ranges share one snapshot and one sync, for each of which all writers pause. */
  static Audit of(StoreCore core, Ledger ledger, int[] ranges) {
    List<Recount> recounts = new ArrayList<>();
    long entries = 0;
    try (Engine.View view =
        core.betweenTurns(
            () -> {
              Arrays.stream(ranges).forEach(range -> recounts.add(new Recount(ledger, range)));
              return core.engine.view();
            })) {
      for (Recount each : recounts) {
        entries +=
            core.reading(() -> addUp(view, each.actual.range.keys(ledger.table()), each.actual));
      }
    }
    recounts.removeIf(Recount::isRight);
    return new Audit(
        entries, recounts.isEmpty() || core.betweenTurns(() -> correct(core, ledger, recounts)));
  }

  /** Gives false if a tally that was thought to be right was not. */
  private static boolean correct(StoreCore core, Ledger ledger, List<Recount> recounts) {
    recounts.removeIf(
        each -> !core.isCurrent(ledger) || ledger.revision(each.range) != each.revision);
    if (!recounts.isEmpty()) {
      core.ledgers.commit(
          core.engine,
          new Batch(),
          recounts.stream()
              .flatMap(each -> corrections(ledger.table(), each.actual, each.kept).stream())
              .toList());
      recounts.forEach(each -> ledger.markAudited(each.range));
    }
    return recounts.stream().allMatch(each -> each.kept.unaudited);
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
        if (i == 0) {
          Arrays.setAll(delta.counts, kind -> actual.counts[kind] - kept.counts[kind]);
        }
        delta.setBytes(actual.segments.size(i) - kept.segments.size(i));
        delta.digest = actual.segments.digest(i) - kept.segments.digest(i);
        delta.freeDue = actual.freeDue(i);
        delta.purgeDue = actual.purgeDue(i);
        corrections.add(delta);
      }
    }
    return corrections;
  }
}
