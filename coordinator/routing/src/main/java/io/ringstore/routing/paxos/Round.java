package io.ringstore.routing.paxos;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import io.ringstore.model.failure.Refusal;
import io.ringstore.model.key.Key;
import io.ringstore.model.metadata.Metadata;
import io.ringstore.model.paxos.Ballot;
import io.ringstore.model.paxos.Evaluation;
import io.ringstore.model.paxos.LinearWrite;
import io.ringstore.model.paxos.Proposal;
import io.ringstore.model.paxos.Register;
import io.ringstore.model.row.KeyedRow;
import io.ringstore.model.row.Marks;
import io.ringstore.model.row.RangeDelete;
import io.ringstore.model.row.RowSet;
import io.ringstore.model.schema.TableSchema;
import io.ringstore.peer.v1.Request;
import io.ringstore.peer.v1.Write;
import io.ringstore.routing.quorum.Miss;
import io.ringstore.routing.quorum.PrepareRound;
import io.ringstore.routing.quorum.Quorum;
import io.ringstore.routing.quorum.WriteRound;
import io.ringstore.v1.Reason;
import io.ringstore.v1.Result;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * One round of Paxos for some jobs of one partition, all in one epoch. Not thread-safe: its loop
 * owns it.
 *
 * <ol>
 *   <li>Prepare: a quorum promises the ballot, and gives the rows that the writes depend on.
 *   <li>If the last proposal is not committed on that quorum, see to that, and leave the jobs to
 *       the next round.
 *   <li>Run the reads, and decide the writes.
 *   <li>Accept: a quorum stores the proposal. That shows that no other round has come between, and
 *       ends any older proposal's chance of being chosen, so even a round of reads does it.
 *   <li>Commit: a quorum applies it. Only then are the jobs answered.
 * </ol>
 */
final class Round implements PrepareRound.Listener {

  /** Hears how a round ended, once. Only {@link #onDecided} says that any job has ended. */
  interface Listener {
    /** {@code left} are the jobs that did not fit. */
    void onDecided(List<Job> left);

    /** It only cleared the way, and the next round can start at once, above {@code latest}. */
    void onCleared(Ballot latest);

    void onPreempted(Ballot rival);

    void onMissed(Miss miss);
  }

  /** Where the round takes place. */
  private record Venue(long epoch, TableSchema table, Key register, Quorum quorum) {}

  private final Proposer proposer;
  private final Key partition;
  private final Ballot ballot;
  private final long startMicros;
  private final List<Job> jobs;
  private final Listener listener;
  private final long deadlineNanos;

  /** What to tell each job that has been decided, once the proposal is committed. */
  private final Map<Job, Runnable> endings = new LinkedHashMap<>();

  private @Nullable Venue venue;

  /**
   * Reads see the partition at {@code startMicros}; writes get the times from there to the
   * ballot's.
   */
  Round(
      Proposer proposer,
      Key partition,
      Ballot ballot,
      long startMicros,
      List<Job> jobs,
      long deadlineNanos,
      Listener listener) {
    this.proposer = proposer;
    this.partition = partition;
    this.ballot = ballot;
    this.startMicros = startMicros;
    this.jobs = jobs;
    this.listener = listener;
    this.deadlineNanos = deadlineNanos;
  }

  void start() {
    guarded(this::prepare);
  }

  private void prepare() {
    Metadata metadata = proposer.messenger.view().metadata();
    TableSchema table = metadata.findTable(partition.table());
    if (table == null) {
      throw new Refusal(Reason.UNKNOWN_TABLE, "the table was dropped or truncated meanwhile");
    }
    Key register = table.keys().register(partition);
    venue =
        new Venue(
            metadata.epoch(),
            table,
            register,
            Quorum.ofLinearizable(table, partition.token(), metadata));
    Set<Key> reads = new TreeSet<>();
    List<RangeDelete> deletes = new ArrayList<>();
    for (Job job : jobs) {
      if (job.write != null) {
        reads.addAll(job.write.reads());
        deletes.addAll(job.write.deletes().pieces());
      }
    }
    new PrepareRound(proposer.messenger, venue.quorum, register, ballot, deadlineNanos, this)
        .start(venue.epoch, reads, deletes, proposer.patience);
  }

  @Override
  public void onPromised(RowSet rows, long mark, Ballot lastCommit) {
    if (lastCommit.micros() >= startMicros) {
      listener.onCleared(lastCommit);
    } else {
      guarded(() -> evaluate(rows, mark));
    }
  }

  private void evaluate(RowSet rows, long mark) {
    Evaluation evaluation =
        new Evaluation(venue().table, partition, ballot, startMicros, rows, mark);
    List<Job> reading = jobs.stream().filter(job -> job.reader != null).toList();
    if (reading.isEmpty()) {
      decide(evaluation);
    }
    for (Job job : reading) {
      requireNonNull(job.reader)
          .read(
              startMicros,
              answer -> {
                endings.put(job, () -> job.answer(answer));
                if (endings.size() == reading.size()) {
                  guarded(() -> decide(evaluation));
                }
              });
    }
  }

  /**
   * The rows that came with the promises are of no use even after this: one replica may have
   * answered before an earlier commit reached it.
   */
  @Override
  public void onUnfinished(Proposal last, Marks readAt) {
    Runnable cleared = () -> listener.onCleared(ballot);
    guarded(
        () -> {
          if (last.committed()) {
            // Its ballot may be sealed by now. But a replica has it, so it can travel as any row
            // does.
            send(Request.newBuilder().setCopy(holding(last).toCopy(readAt)), List.of(), cleared);
          } else {
            Proposal renewed = last.renewed(ballot);
            accept(renewed, () -> commit(renewed, List.of(), cleared));
          }
        });
  }

  @Override
  public void onPreempted(Register rival) {
    if (rival.isSettled()) {
      listener.onCleared(rival.promised());
    } else {
      listener.onPreempted(rival.promised());
    }
  }

  @Override
  public void onMissed(Miss miss) {
    listener.onMissed(miss);
  }

  private void decide(Evaluation evaluation) {
    List<Job> left = new ArrayList<>();
    for (Job job : jobs) {
      if (job.write != null && evaluation.isFull()) {
        left.add(job);
      } else if (job.write != null) {
        endings.put(job, ending(job, job.write, evaluation));
      }
    }
    RowSet changes = evaluation.changes();
    Proposal proposal = Proposal.of(ballot, changes);
    Runnable decided =
        () -> {
          endings.values().forEach(Runnable::run);
          listener.onDecided(left);
        };
    accept(
        proposal,
        proposal.committed()
            ? decided
            : () -> commit(proposal, Lists.transform(changes.rows(), KeyedRow::key), decided));
  }

  private static Runnable ending(Job job, LinearWrite write, Evaluation evaluation) {
    try {
      Result answer = evaluation.decide(write);
      job.proposed = true;
      return () -> job.answer(answer);
    } catch (Refusal refusal) {
      return () -> job.miss(refusal.failure(), false);
    }
  }

  private void accept(Proposal proposal, Runnable then) {
    Request.Builder accept =
        Request.newBuilder().setAccept(write(proposal)).setEpoch(venue().epoch);
    if (proposal.committed()) {
      send(accept, List.of(), then);
    } else {
      WriteRound.startSparing(
          proposer.messenger,
          venue().quorum,
          accept,
          proposer.patience,
          deadlineNanos,
          onceStored(then));
    }
  }

  /** A replica that misses it gets hints for {@code rows}. */
  private void commit(Proposal proposal, List<Key> rows, Runnable then) {
    send(Request.newBuilder().setWrite(write(proposal.asCommitted())), rows, then);
  }

  private Write.Builder write(Proposal proposal) {
    return Write.newBuilder()
        .setRows(holding(proposal).toMessage())
        .setStampMicros(ballot.earliestMicros());
  }

  private RowSet holding(Proposal proposal) {
    return RowSet.of(Register.holding(venue().register, proposal));
  }

  private void send(Request.Builder request, List<Key> hinted, Runnable then) {
    WriteRound.start(
        proposer.messenger,
        venue().quorum,
        request.setEpoch(venue().epoch),
        hinted,
        proposer.missedWrites,
        deadlineNanos,
        onceStored(then));
  }

  private WriteRound.Listener onceStored(Runnable then) {
    return new WriteRound.Listener() {
      @Override
      public void onStored() {
        guarded(then);
      }

      @Override
      public void onMissed(Miss miss) {
        listener.onMissed(miss);
      }
    };
  }

  /** Ends the round if a step throws, so that its partition's queue goes on. */
  private void guarded(Runnable step) {
    try {
      step.run();
    } catch (RuntimeException e) {
      listener.onMissed(Miss.of(e));
    }
  }

  private Venue venue() {
    return requireNonNull(venue);
  }
}
