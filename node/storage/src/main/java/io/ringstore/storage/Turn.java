package io.ringstore.storage;

import com.google.common.collect.Iterables;
import com.google.common.collect.Sets;
import io.ringstore.model.failure.Limits;
import io.ringstore.model.key.Key;
import io.ringstore.model.metadata.Metadata;
import io.ringstore.model.paxos.Register;
import io.ringstore.model.row.KeyedRow;
import io.ringstore.model.row.RangeDelete;
import io.ringstore.model.row.RangeDeletes;
import io.ringstore.model.row.Row;
import io.ringstore.model.row.RowSet;
import io.ringstore.model.row.Version;
import io.ringstore.model.schema.TableSchema;
import io.ringstore.peer.v1.Verdict;
import io.ringstore.storage.engine.Batch;
import io.ringstore.storage.engine.Engine;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One group commit: reads the current rows, merges the changes into them, and syncs once. */
final class Turn implements AutoCloseable {
  private static final long FULL_BYTES = 4 << 20;

  /** Bounds the memory of a small write that touches many large rows. */
  private static final long REWRITE_BYTES = 3L * Limits.ROW_BYTES;

  private static final long DELETE_BYTES = 256;

  /** Copies of this much come from a plan or a long repair, and would only empty the cache. */
  private static final long BULK_BYTES = 256 << 10;

  private record Edit(Key key, @Nullable KeyedRow stored, @Nullable KeyedRow next) {}

  private final Engine engine;
  private final Ledgers ledgers;
  private final Supplier<Metadata> latestMetadata;
  private final Map<Key, Edit> edits = new LinkedHashMap<>();
  private final List<RangeDelete> newDeletes = new ArrayList<>();
  private final List<RangeDelete> purgedDeletes = new ArrayList<>();
  private Engine.@Nullable View view;
  private long bytes;
  private long copiedBytes;

  Turn(Engine engine, Ledgers ledgers, Supplier<Metadata> latestMetadata) {
    this.engine = engine;
    this.ledgers = ledgers;
    this.latestMetadata = latestMetadata;
  }

  boolean isFull() {
    return bytes >= FULL_BYTES;
  }

  /**
   * Takes all of a change into this turn, or none of it. DONE holds once the turn has committed.
   */
  Verdict stage(Change change) {
    // Read for each change: one that joined this turn late may have a column that is newer than it.
    Metadata metadata = latestMetadata.get();
    int id = change.rows.anyKey().table();
    TableSchema table = metadata.findTable(id);
    // Decided here rather than on arrival, so that no write lands after the epoch that fences it.
    if (table == null || metadata.outdates(id, change.epoch)) {
      return Verdict.STALE;
    }
    Ledger ledger = ledgers.of(id);
    Standing standing = ledger.standing();
    Verdict admitted = admit(change, standing);
    if (admitted != Verdict.DONE) {
      return admitted;
    }
    // A copy or a commit is never refused for its size: replicas must be able to converge.
    boolean limited = change.origin instanceof Change.NewWrite && !table.isLinearizable();
    RowSet rows =
        table.isLinearizable()
            ? Register.withCommits(change.rows, table, standing.marks())
            : change.rows;
    if (limited && replacesTooMany(rows.deletes(), ledger)) {
      return Verdict.TOO_LARGE;
    }
    List<Edit> staged = new ArrayList<>(rows.rows().size());
    long rewritten = 0;
    for (KeyedRow incoming : rows.rows()) {
      Edit before = current(incoming.key());
      if (change.origin instanceof Change.Proposed proposed
          && Register.of(before.next).promised().isAfter(proposed.ballot())) {
        return Verdict.PREEMPTED;
      }
      KeyedRow next = merge(before.next, incoming, change.origin, table, ledger);
      rewritten += sizeOf(next) + sizeOf(before.stored);

      boolean outgrown = sizeOf(next) > Math.max(Limits.ROW_BYTES, sizeOf(before.next));
      if (limited && (outgrown || rewritten > REWRITE_BYTES)) {
        return Verdict.TOO_LARGE;
      }
      staged.add(new Edit(before.key, before.stored, next));
    }
    for (Edit edit : staged) {
      edits.put(edit.key, edit);
    }
    for (RangeDelete delete : rows.deletes().pieces()) {
      if (change.origin instanceof Change.Swept) {
        purgedDeletes.add(delete);
      } else if (delete.version().deleteDue() > standing.marks().at(delete.token())) {
        ledger.expectRangeDeletes();
        newDeletes.add(delete);
      }
    }
    bytes += rewritten + change.size;
    copiedBytes += change.origin instanceof Change.Copied ? change.size : 0;
    return Verdict.DONE;
  }

  @SuppressWarnings("ReferenceEquality") // An unchanged row is the same instance.
  void commit() {
    Batch batch = new Batch();
    batch.setBulk(copiedBytes >= BULK_BYTES);
    List<Delta> deltas = new ArrayList<>(edits.size());
    for (Edit edit : edits.values()) {
      if (edit.next == edit.stored) {
        continue;
      }
      if (edit.next == null) {
        batch.delete(edit.key.bytes());
      } else {
        batch.put(edit.key.bytes(), edit.next.bytes());
      }
      deltas.add(Delta.ofRow(edit.key, edit.stored, edit.next));
    }
    if (!newDeletes.isEmpty() || !purgedDeletes.isEmpty()) {
      stageRangeDeletes(batch, deltas);
    }
    // Whatever could be read was synced, so a turn that changes nothing has nothing to wait for.
    if (!deltas.isEmpty()) {
      ledgers.commit(engine, batch, deltas);
    }
  }

  private static Verdict admit(Change change, Standing standing) {
    long stamp =
        change.origin instanceof Change.NewWrite write
            ? write.stamp()
            : change.origin instanceof Change.Proposed proposed
                ? proposed.ballot().earliestMicros()
                : Version.NEVER;
    if (stamp <= standing.seals().at(change.rows.anyKey().token())) {
      return Verdict.SEALED;
    }
    if (change.origin instanceof Change.Copied copy && !standing.marks().isEmpty()) {
      boolean readTooEarly =
          change
              .rows
              .tokens()
              .anyMatch(token -> copy.marks().at(token) < standing.marks().at(token));
      return readTooEarly ? Verdict.PURGED : Verdict.DONE;
    }
    return Verdict.DONE;
  }

  /**
   * The deletes that a new one covers are all rewritten in its commit, and so must fit in memory.
   */
  private boolean replacesTooMany(RangeDeletes deletes, Ledger ledger) {
    if (deletes.isEmpty() || !ledger.mayHaveRangeDeletes()) {
      return false;
    }
    int replaced = StoredDeletes.replacedBy(view(), deletes.pieces());
    bytes += replaced * DELETE_BYTES;
    return replaced > Limits.REPLACED_RANGE_DELETES;
  }

  private Edit current(Key key) {
    Edit edit = edits.get(key);
    if (edit != null) {
      return edit;
    }
    byte[] bytes = engine.get(key.bytes());
    KeyedRow stored = bytes == null ? null : KeyedRow.wrap(key, bytes);
    return new Edit(key, stored, stored);
  }

  @SuppressWarnings("ReferenceEquality") // An unchanged row is the same instance.
  private @Nullable KeyedRow merge(
      @Nullable KeyedRow current,
      KeyedRow incoming,
      Change.Origin origin,
      TableSchema table,
      Ledger ledger) {
    Row row = current == null ? incoming.row() : current.row().merge(incoming.row());
    if (ledger.mayHaveRangeDeletes()) {
      row = row.under(StoredDeletes.covering(view(), incoming.key()));
    }
    row = ledger.standing().tidy(row, table, incoming.key().token());
    if (origin instanceof Change.Swept sweep) {
      row = row.freed(sweep.expiredMicros());
    }
    return current != null && row == current.row() ? current.with(row) : incoming.with(row);
  }

  /** Merges this turn's range deletes with the stored ones that they touch. */
  private void stageRangeDeletes(Batch batch, List<Delta> deltas) {
    Set<RangeDelete> before = new LinkedHashSet<>();
    for (RangeDelete delete :
        RangeDeletes.of(Iterables.concat(newDeletes, purgedDeletes)).pieces()) {
      before.addAll(StoredDeletes.touching(view(), delete.span(), false, Integer.MAX_VALUE));
    }
    RangeDeletes purged = RangeDeletes.of(purgedDeletes);
    Set<RangeDelete> after =
        new LinkedHashSet<>(
            RangeDeletes.of(Iterables.concat(before, newDeletes))
                .filter(piece -> !piece.version().equals(purged.covering(piece.span().from())))
                .pieces());
    for (RangeDelete removed : Sets.difference(before, after)) {
      batch.delete(StoredDeletes.keyOf(removed));
      deltas.add(Delta.ofDelete(removed, -1));
    }
    for (RangeDelete added : Sets.difference(after, before)) {
      batch.put(StoredDeletes.keyOf(added), added.toMessage().toByteArray());
      deltas.add(Delta.ofDelete(added, 1));
    }
  }

  private static int sizeOf(@Nullable KeyedRow row) {
    return row == null ? 0 : row.size();
  }

  private Engine.View view() {
    if (view == null) {
      view = engine.view();
    }
    return view;
  }

  @Override
  public void close() {
    if (view != null) {
      view.close();
    }
  }
}
