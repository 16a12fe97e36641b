package io.ringstore.cluster.replica;

import io.ringstore.model.key.Key;
import io.ringstore.model.paxos.Ballot;
import io.ringstore.model.paxos.Register;
import io.ringstore.model.row.Marks;
import io.ringstore.model.row.RowSet;
import io.ringstore.peer.v1.Prepare;
import io.ringstore.peer.v1.Reply;
import io.ringstore.peer.v1.Request;
import io.ringstore.peer.v1.Verdict;
import io.ringstore.peer.v1.Write;
import io.ringstore.routing.peer.ClusterView;
import io.ringstore.routing.peer.Replies;
import io.ringstore.routing.time.Loop;
import io.ringstore.storage.Change;
import io.ringstore.storage.Store;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Takes writes, copies and the steps of Paxos into the local store, on one event loop, which it
 * never blocks.
 */
public final class ReplicaWrites {
  private static final Logger log = LoggerFactory.getLogger(ReplicaWrites.class);

  private final Loop loop;
  private final ClusterView view;
  private final Store store;
  private final ReplicaReads reads;
  private final Runnable wakeWriters = this::wakeWriters;
  private boolean wakeScheduled;

  public ReplicaWrites(Loop loop, ClusterView view, Store store, ReplicaReads reads) {
    this.reads = reads;
    this.loop = loop;
    this.view = view;
    this.store = store;
  }

  public void write(Request request, Consumer<Reply> reply) {
    Write write = request.getWrite();
    change(request, RowSet.of(write.getRows()), new Change.NewWrite(write.getStampMicros()), reply);
  }

  /** A promise needs no test: the merge keeps the highest, and the reply shows which that is. */
  public void prepare(Request request, Consumer<Reply> reply) {
    Prepare prepare = request.getPrepare();
    Ballot ballot = new Ballot(prepare.getMicros(), prepare.getNonce());
    change(
        request,
        RowSet.of(Register.promising(Key.of(prepare.getRegister()), ballot)),
        new Change.NewWrite(ballot.earliestMicros()),
        stored -> {
          if (stored.getVerdict() == Verdict.DONE) {
            reads.readPrepared(request, reply);
          } else {
            reply.accept(stored);
          }
        });
  }

  public void accept(Request request, Consumer<Reply> reply) {
    RowSet register = RowSet.of(request.getAccept().getRows());
    change(
        request,
        register,
        new Change.Proposed(Register.of(register.rows().get(0)).promised()),
        reply);
  }

  public void copy(Request request, Consumer<Reply> reply) {
    RowSet rows = RowSet.of(request.getCopy().getRows());
    if (rows.checksum() != request.getCopy().getChecksum()) {
      log.warn("Refused rows that were damaged on their way from another replica");
      reply.accept(Replies.of(request.getId(), Verdict.BUSY));
      return;
    }
    change(request, rows, new Change.Copied(Marks.of(request.getCopy().getMarks())), reply);
  }

  private void change(Request request, RowSet rows, Change.Origin origin, Consumer<Reply> reply) {
    long id = request.getId();
    int table = rows.anyKey().table();
    // A lost range may have forgotten its seals and its promises. Only its own rebuild fills it.
    Marks lost = store.ledger(table).standing().lost();
    if (!lost.isEmpty() && rows.tokens().anyMatch(token -> lost.at(token) != Marks.UNMARKED)) {
      reply.accept(Replies.of(id, Verdict.NOT_SERVING));
      return;
    }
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
}
