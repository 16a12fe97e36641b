package io.ringstore.cluster.replica;

import com.dynatrace.hash4j.hashing.Hashing;
import io.ringstore.model.key.Key;
import io.ringstore.model.key.KeySpan;
import io.ringstore.model.key.TokenRange;
import io.ringstore.model.metadata.Metadata;
import io.ringstore.model.row.Marks;
import io.ringstore.model.row.RowSet;
import io.ringstore.model.schema.TableSchema;
import io.ringstore.peer.v1.Page;
import io.ringstore.peer.v1.Read;
import io.ringstore.peer.v1.Reply;
import io.ringstore.peer.v1.Request;
import io.ringstore.peer.v1.Verdict;
import io.ringstore.peer.v1.Write;
import io.ringstore.routing.peer.ClusterView;
import io.ringstore.routing.peer.Replies;
import io.ringstore.routing.time.Loop;
import io.ringstore.storage.Change;
import io.ringstore.storage.Store;
import io.ringstore.storage.StoredPage;
import java.util.OptionalLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Answers reads and writes from the local store, on one event loop, which it never blocks. */
public final class ReplicaHandler {
  private static final Logger log = LoggerFactory.getLogger(ReplicaHandler.class);
  private static final int QUEUED_READS = 8_192;

  private final Loop loop;
  private final ClusterView view;
  private final Store store;
  private final Runnable wakeWriters = this::wakeWriters;
  private boolean wakeScheduled;
  private int queuedReads;

  public ReplicaHandler(Loop loop, ClusterView view, Store store) {
    this.loop = loop;
    this.view = view;
    this.store = store;
  }

  public void write(Request request, Consumer<Reply> reply) {
    Write write = request.getWrite();
    change(request, RowSet.of(write.getRows()), new Change.NewWrite(write.getStampMicros()), reply);
  }

  /** A lost range takes only the copies that its own rebuild fetches, marks first. */
  public void copy(Request request, Consumer<Reply> reply) {
    RowSet rows = RowSet.of(request.getCopy().getRows());
    if (rows.checksum() != request.getCopy().getChecksum()) {
      log.warn("Refused rows that were damaged on their way from another replica");
      reply.accept(Replies.of(request.getId(), Verdict.BUSY));
      return;
    }
    Marks lost = store.ledger(rows.anyKey().table()).standing().lost();
    if (rows.tokens().anyMatch(token -> lost.at(token) != Marks.UNMARKED)) {
      reply.accept(Replies.of(request.getId(), Verdict.NOT_SERVING));
      return;
    }
    change(request, rows, new Change.Copied(Marks.of(request.getCopy().getMarks())), reply);
  }

  private void change(Request request, RowSet rows, Change.Origin origin, Consumer<Reply> reply) {
    long id = request.getId();
    int table = rows.anyKey().table();
    if (view.metadata().state().hasPlan()
        && rows.tokens().anyMatch(token -> Admission.isClosed(view, store, table, token))) {
      reply.accept(Replies.of(id, Verdict.BEHIND));
      return;
    }
    store.add(
        new Change(
            rows,
            origin,
            request.getEpoch(),
            loop,
            verdict -> reply.accept(Replies.of(id, verdict))));
    // At the end of the turn, so that a whole frame shares one sync.
    if (!wakeScheduled) {
      wakeScheduled = true;
      loop.execute(wakeWriters);
    }
  }

  private void wakeWriters() {
    wakeScheduled = false;
    store.wake();
  }

  public void read(Request request, Consumer<Reply> reply) {
    Read read = request.getRead();
    Key from = Key.of(read.getFrom());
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
    KeySpan span = read.getTo().isEmpty() ? null : new KeySpan(from, Key.of(read.getTo()));
    if (store.ledger(table.id()).standing().isLost(tokens(from, span))) {
      reply.accept(Replies.of(request.getId(), Verdict.NOT_SERVING));
      return;
    }
    OptionalLong tally =
        span != null && read.getDigestOnly() ? store.reader().tally(span) : OptionalLong.empty();
    if (tally.isPresent()) {
      // A new ring cuts other segments, whose digests say nothing about this one's.
      reply.accept(
          isStale(request, table)
              ? Replies.of(request.getId(), Verdict.STALE)
              : Replies.done(request)
                  .setPage(Page.newBuilder().setTally(tally.getAsLong()))
                  .build());
      return;
    }
    StoredPage cached = span == null ? store.reader().cachedRow(table, from) : null;
    if (cached != null) {
      reply.accept(page(request, cached, from, null));
    } else if (queuedReads >= QUEUED_READS) {
      reply.accept(Replies.of(request.getId(), Verdict.BUSY));
    } else {
      queuedReads++;
      store
          .threads()
          .readers()
          .execute(
              () -> {
                Reply answer = readFromDisk(request, table, from, span);
                loop.execute(
                    () -> {
                      queuedReads--;
                      reply.accept(answer);
                    });
              });
    }
  }

  private Reply readFromDisk(Request request, TableSchema table, Key from, @Nullable KeySpan span) {
    Read read = request.getRead();
    try {
      StoredPage found =
          span == null
              ? store.reader().row(table, from)
              : store
                  .reader()
                  .page(table, span, read.getReverse(), read.getRowLimit(), read.getNowMicros());
      // The rows of a table that was dropped meanwhile may have been partly gone.
      return isStale(request, table)
          ? Replies.of(request.getId(), Verdict.STALE)
          : page(request, found, from, span);
    } catch (RuntimeException e) {
      if (!store.hasFailed()) {
        log.error("A read of {} failed", table.name(), e);
      }
      return Replies.of(request.getId(), Verdict.FAILED);
    }
  }

  private boolean isStale(Request request, TableSchema table) {
    return view.metadata().outdates(table.id(), request.getEpoch());
  }

  private static Reply page(Request request, StoredPage found, Key from, @Nullable KeySpan span) {
    Key cut = found.cut();
    Page.Builder page =
        Page.newBuilder()
            .setDigest(
                found.rows().digest()
                    + (cut == null ? 0 : Hashing.xxh3_64().hashBytesToLong(cut.bytes())));
    if (!request.getRead().getDigestOnly()) {
      page.setRows(found.rows().toMessage());
      found.tally().ifPresent(page::setTally);
      if (cut != null) {
        page.setCut(cut.toByteString());
      }
      if (!found.marks().isEmpty()) {
        KeySpan covered =
            span == null || cut == null ? span : span.upTo(cut, request.getRead().getReverse());
        page.setMarks(found.marks().within(tokens(from, covered)).toMessage());
      }
    }
    return Replies.done(request).setPage(page).build();
  }

  private static TokenRange tokens(Key from, @Nullable KeySpan span) {
    return span == null ? new TokenRange(from.token(), from.token()) : TokenRange.of(span);
  }
}
