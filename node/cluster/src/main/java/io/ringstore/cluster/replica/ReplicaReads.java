package io.ringstore.cluster.replica;

import static java.util.Objects.requireNonNull;

import com.dynatrace.hash4j.hashing.Hashing;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import io.ringstore.model.failure.Limits;
import io.ringstore.model.key.Key;
import io.ringstore.model.key.KeySpan;
import io.ringstore.model.key.TokenRange;
import io.ringstore.model.metadata.Metadata;
import io.ringstore.model.paxos.Register;
import io.ringstore.model.row.KeyedRow;
import io.ringstore.model.row.Marks;
import io.ringstore.model.row.RangeDelete;
import io.ringstore.model.row.RangeDeletes;
import io.ringstore.model.row.RowSet;
import io.ringstore.model.schema.TableSchema;
import io.ringstore.peer.v1.Page;
import io.ringstore.peer.v1.Read;
import io.ringstore.peer.v1.Reply;
import io.ringstore.peer.v1.Request;
import io.ringstore.peer.v1.Verdict;
import io.ringstore.routing.peer.ClusterView;
import io.ringstore.routing.peer.Replies;
import io.ringstore.routing.time.Loop;
import io.ringstore.storage.Store;
import io.ringstore.storage.StoredPage;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Answers reads from the local store, on one event loop, which it never blocks. */
public final class ReplicaReads {
  private static final Logger log = LoggerFactory.getLogger(ReplicaReads.class);
  private static final int QUEUED_READS = 8_192;

  /** Makes a reply. Unless it may wait for the disk, it gives null rather than do so. */
  private interface Lookup {
    @Nullable Reply find(TableSchema table, boolean mayWait);
  }

  private final Loop loop;
  private final ClusterView view;
  private final Store store;
  private int queuedReads;

  public ReplicaReads(Loop loop, ClusterView view, Store store) {
    this.loop = loop;
    this.view = view;
    this.store = store;
  }

  public void read(Request request, Consumer<Reply> reply) {
    Read read = request.getRead();
    Key from = Key.of(read.getFrom());
    KeySpan span = read.getTo().isEmpty() ? null : new KeySpan(from, Key.of(read.getTo()));
    serve(
        request, from, span, (table, mayWait) -> find(request, table, from, span, mayWait), reply);
  }

  /** Reads what a prepare asks for, once its promise is stored. */
  void readPrepared(Request request, Consumer<Reply> reply) {
    Key register = Key.of(request.getPrepare().getRegister());
    serve(
        request,
        register,
        null,
        (table, mayWait) -> findPrepared(request, table, register, mayWait),
        reply);
  }

  private void serve(
      Request request, Key from, @Nullable KeySpan span, Lookup lookup, Consumer<Reply> reply) {
    Metadata metadata = view.metadata();
    TableSchema table = metadata.findTable(from.table());
    if (table == null || metadata.outdates(table.id(), request.getEpoch())) {
      reply.accept(Replies.of(request.getId(), Verdict.STALE));
      return;
    }
    if (Admission.isClosed(view, store, table.id(), from.token())) {
      reply.accept(Replies.of(request.getId(), Verdict.BEHIND));
      return;
    }
    if (store.ledger(table.id()).standing().isLost(tokens(from, span))) {
      reply.accept(Replies.of(request.getId(), Verdict.NOT_SERVING));
      return;
    }
    Reply fromMemory = lookup.find(table, false);
    if (fromMemory != null) {
      reply.accept(unlessStale(request, table, fromMemory));
    } else if (queuedReads >= QUEUED_READS) {
      reply.accept(Replies.of(request.getId(), Verdict.BUSY));
    } else {
      queuedReads++;
      store
          .threads()
          .readers()
          .execute(
              () -> {
                Reply answer = fromDisk(request, table, lookup);
                loop.execute(
                    () -> {
                      queuedReads--;
                      reply.accept(answer);
                    });
              });
    }
  }

  private Reply fromDisk(Request request, TableSchema table, Lookup lookup) {
    try {
      return unlessStale(request, table, requireNonNull(lookup.find(table, true)));
    } catch (RuntimeException e) {
      if (!store.hasFailed()) {
        log.error("A read of {} failed", table.name(), e);
      }
      return Replies.of(request.getId(), Verdict.FAILED);
    }
  }

  /** The rows of a table or range that went meanwhile may have been partly gone, or cut anew. */
  private Reply unlessStale(Request request, TableSchema table, Reply reply) {
    return view.metadata().outdates(table.id(), request.getEpoch())
        ? Replies.of(request.getId(), Verdict.STALE)
        : reply;
  }

  private @Nullable Reply find(
      Request request, TableSchema table, Key from, @Nullable KeySpan span, boolean mayWait) {
    Read read = request.getRead();
    if (span != null && !mayWait) {
      OptionalLong tally =
          read.getDigestOnly() && read.getRegister().isEmpty()
              ? store.reader().tally(span)
              : OptionalLong.empty();
      return tally.isEmpty()
          ? null
          : Replies.done(request).setPage(Page.newBuilder().setTally(tally.getAsLong())).build();
    }
    // Before the rows, so that they are no older than the commit that it shows.
    StoredPage note = null;
    if (!read.getRegister().isEmpty()
        && (note = row(table, Key.of(read.getRegister()), mayWait)) == null) {
      return null;
    }
    StoredPage found =
        span == null
            ? row(table, from, mayWait)
            : store
                .reader()
                .page(table, span, read.getReverse(), read.getRowLimit(), read.getNowMicros());
    if (found == null) {
      return null;
    }
    Page.Builder page = page(read, found, from, span);
    if (note != null) {
      Register register = Register.of(Iterables.getOnlyElement(note.rows().rows(), null));
      if (!Settled.isAnswer(
          register, found.rows(), note.marks().at(from.token()), read.getNowMicros())) {
        return Replies.of(request.getId(), Verdict.UNSETTLED);
      }
      page.setLastCommit(register.promised().micros() ^ register.promised().nonce());
    }
    return Replies.done(request).setPage(page).build();
  }

  private @Nullable Reply findPrepared(
      Request request, TableSchema table, Key register, boolean mayWait) {
    List<RangeDelete> deletes =
        Lists.transform(request.getPrepare().getDeletesList(), RangeDelete::of);
    if (!deletes.isEmpty() && !mayWait) {
      return null;
    }
    if (!deletes.isEmpty() && store.reader().replacesTooMany(deletes)) {
      return Replies.of(request.getId(), Verdict.TOO_LARGE);
    }
    Marks marks = marksOn(table, register);
    List<KeyedRow> rows = new ArrayList<>();
    long bytes = 0;
    // The register first, so that the rows are no older than the commit that it shows.
    for (Key key :
        Iterables.concat(
            List.of(register), Lists.transform(request.getPrepare().getKeysList(), Key::of))) {
      StoredPage found = row(table, key, mayWait);
      if (found == null) {
        return null;
      }
      rows.addAll(found.rows().rows());
      bytes += key.equals(register) ? 0 : found.rows().size();
      if (bytes > Limits.TESTED_BYTES) {
        return Replies.of(request.getId(), Verdict.TOO_LARGE);
      }
    }
    if (!marks.equals(marksOn(table, register))) {
      return Replies.of(request.getId(), Verdict.PURGED);
    }
    rows.sort(Comparator.comparing(KeyedRow::key));
    return Replies.done(request)
        .setPage(
            Page.newBuilder()
                .setRows(new RowSet(rows, RangeDeletes.NONE).toMessage())
                .setMarks(marks.toMessage()))
        .build();
  }

  private Marks marksOn(TableSchema table, Key key) {
    return store.ledger(table.id()).standing().marks().within(tokens(key, null));
  }

  private @Nullable StoredPage row(TableSchema table, Key key, boolean mayWait) {
    return mayWait ? store.reader().row(table, key) : store.reader().cachedRow(table, key);
  }

  private static Page.Builder page(Read read, StoredPage found, Key from, @Nullable KeySpan span) {
    Key cut = found.cut();
    Page.Builder page =
        Page.newBuilder()
            .setDigest(
                found.rows().digest()
                    + (cut == null ? 0 : Hashing.xxh3_64().hashBytesToLong(cut.bytes())));
    if (!read.getDigestOnly()) {
      page.setRows(found.rows().toMessage());
      found.tally().ifPresent(page::setTally);
      if (cut != null) {
        page.setCut(cut.toByteString());
      }
      if (!found.marks().isEmpty()) {
        KeySpan covered = span == null || cut == null ? span : span.upTo(cut, read.getReverse());
        page.setMarks(found.marks().within(tokens(from, covered)).toMessage());
      }
    }
    return page;
  }

  private static TokenRange tokens(Key from, @Nullable KeySpan span) {
    return span == null ? new TokenRange(from.token(), from.token()) : TokenRange.of(span);
  }
}
