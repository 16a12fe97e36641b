package io.ringstore.storage;

import com.google.common.primitives.Ints;
import io.ringstore.model.key.Key;
import io.ringstore.model.key.KeySpan;
import io.ringstore.model.metadata.Metadata;
import io.ringstore.model.metadata.Ranges;
import io.ringstore.model.row.KeyedRow;
import io.ringstore.model.row.Marks;
import io.ringstore.storage.engine.Batch;
import io.ringstore.storage.engine.Engine;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** The ways in which a table's standing moves on. Used between turns only. */
final class StandingChange {
  private final StoreCore core;
  private final Ledger ledger;
  private final Standing before;
  private final Ranges ranges;

  StandingChange(StoreCore core, Ledger ledger) {
    this.core = core;
    this.ledger = ledger;
    this.before = ledger.standing();
    this.ranges = ledger.ranges();
  }

  /** Refused on a lost range, whose replica cannot vouch for what it was sent before. */
  boolean seal(Marks times) {
    if (!times.min(before.lost()).isEmpty()) {
      return false;
    }
    core.save(ledger, before.with(before.seals().max(times), before.marks(), before.lost()));
    return true;
  }

  /**
   * A mark exists only after every replica has sealed that far, so one beyond the seal proves that
   * this disk has gone back in time. A lost range may have gone back too, and hold cells whose
   * deletes are now forgotten everywhere. It gives up all from before the mark: the other replicas
   * agreed on those, and the rebuild fetches the ones that still count.
   */
  boolean purge(Marks marks) {
    Marks seals = before.seals();
    List<Integer> behind = new ArrayList<>();
    for (int range : lostRanges()) {
      Marks incoming = marks.within(ranges.get(range));
      if (incoming.exceeds(before.marks())) {
        behind.add(range);
        seals = seals.max(incoming);
      }
    }
    if (marks.exceeds(seals)) {
      return false;
    }
    Marks lost = before.lost();
    if (!behind.isEmpty()) {
      // A new ring may have joined sound tokens to a lost range. They are about to lose cells too.
      lost = lost.max(ranges.marks(Ints.toArray(behind), lost.latest()));
      core.save(ledger, before.with(before.seals(), before.marks(), lost));
    }
    behind.forEach(range -> forgetUpTo(marks, ranges.get(range).keys(ledger.table())));
    core.save(ledger, before.with(seals, before.marks().max(marks), lost));
    return true;
  }

  boolean recover(int[] rebuilt, Marks rebuiltAt, Marks seals) {
    if (Arrays.stream(rebuilt)
        .anyMatch(range -> before.marks().within(ranges.get(range)).exceeds(rebuiltAt))) {
      return false;
    }
    return unmarkLost(rebuilt, before.seals().max(seals));
  }

  boolean admit(Marks seals, long plan) {
    core.save(
        ledger,
        new Standing(
            before.seals().max(seals),
            before.marks(),
            before.lost(),
            before.sweptDrops(),
            Math.max(plan, before.admittedPlan())));
    return true;
  }

  boolean isAt(Metadata metadata) {
    return core.metadata.get().state().getPlacementEpoch() == metadata.state().getPlacementEpoch();
  }

  boolean release(int[] released) {
    empty(Ints.asList(released));
    return unmarkLost(released, before.seals());
  }

  boolean noteSwept(int drops) {
    core.save(
        ledger,
        new Standing(before.seals(), before.marks(), before.lost(), drops, before.admittedPlan()));
    return true;
  }

  private boolean unmarkLost(int[] some, Marks seals) {
    int[] left =
        lostRanges().stream()
            .mapToInt(range -> range)
            .filter(range -> !Ints.contains(some, range))
            .toArray();
    core.save(
        ledger, before.with(seals, before.marks(), ranges.marks(left, before.lost().latest())));
    return true;
  }

  private List<Integer> lostRanges() {
    return before.lost().isEmpty()
        ? List.of()
        : IntStream.range(0, ranges.size())
            .filter(range -> before.isLost(ranges.get(range)))
            .boxed()
            .toList();
  }

  @SuppressWarnings("ReferenceEquality") // An unchanged row is the same instance.
  private void forgetUpTo(Marks marks, KeySpan keys) {
    BulkCommit commits = new BulkCommit(core.engine, core.ledgers);
    try (Engine.View view = core.engine.view();
        Engine.Cursor rows = view.cursor(keys.from().bytes(), keys.to().bytes(), false)) {
      while (rows.advance()) {
        KeyedRow stored = KeyedRow.wrap(Key.wrap(rows.key()), rows.value());
        KeyedRow left = stored.with(stored.row().writtenAfter(marks.at(stored.key().token())));
        if (left != stored) {
          commits.add(
              stored.key().bytes(),
              left == null ? null : left.bytes(),
              Delta.ofRow(stored.key(), stored, left));
        }
      }
    }
    commits.flush();
  }

  private void empty(List<Integer> toEmpty) {
    Batch batch = new Batch();
    for (int range : toEmpty) {
      KeySpan keys = ranges.get(range).keys(ledger.table());
      batch.deleteRange(keys.from().bytes(), keys.to().bytes());
      batch.deleteRange(
          Records.in(Records.DELETES, keys.from()), Records.in(Records.DELETES, keys.to()));
      ledger.clear(range);
    }
    core.ledgers.checkpoint(core.engine, batch);
  }
}
