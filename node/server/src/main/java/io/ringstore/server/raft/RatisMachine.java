package io.ringstore.server.raft;

import com.google.protobuf.ByteString;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.ratis.proto.RaftProtos.LogEntryProto;
import org.apache.ratis.protocol.Message;
import org.apache.ratis.protocol.RaftGroupId;
import org.apache.ratis.server.RaftServer;
import org.apache.ratis.server.protocol.TermIndex;
import org.apache.ratis.server.storage.RaftStorage;
import org.apache.ratis.statemachine.StateMachineStorage;
import org.apache.ratis.statemachine.TransactionContext;
import org.apache.ratis.statemachine.impl.BaseStateMachine;
import org.apache.ratis.statemachine.impl.SingleFileSnapshotInfo;
import org.apache.ratis.util.LifeCycle.State;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Presents a {@link Machine} to Ratis. Once initialised, the machine is used only by the thread
 * that applies the log.
 */
final class RatisMachine extends BaseStateMachine {
  private static final Logger log = LoggerFactory.getLogger(RatisMachine.class);

  private final Machine machine;
  private final SnapshotFiles snapshots = new SnapshotFiles();
  private volatile List<Integer> wantedVoters = List.of();
  private volatile boolean logFailed;

  RatisMachine(Machine machine) {
    this.machine = machine;
  }

  /** As of the last applied entry. For any thread. */
  List<Integer> wantedVoters() {
    return wantedVoters;
  }

  /** Whether an entry could not be written or synced. For any thread. */
  boolean hasLogFailed() {
    return logFailed;
  }

  @Override
  public void initialize(RaftServer server, RaftGroupId groupId, RaftStorage storage)
      throws IOException {
    super.initialize(server, groupId, storage);
    snapshots.init(storage);
    restoreLatest();
  }

  @Override
  public StateMachineStorage getStateMachineStorage() {
    return snapshots;
  }

  @Override
  public CompletableFuture<Message> applyTransaction(TransactionContext transaction) {
    LogEntryProto entry = transaction.getLogEntry();
    ByteString result =
        machine.apply(ShadedBytes.fromRatis(entry.getStateMachineLogEntry().getLogData()));
    wantedVoters = List.copyOf(machine.wantedVoters());
    updateLastAppliedTermIndex(entry.getTerm(), entry.getIndex());
    return CompletableFuture.completedFuture(Message.valueOf(ShadedBytes.toRatis(result)));
  }

  @Override
  public void notifyLeaderReady() {
    log.info("This node leads the metadata voters");
  }

  /** Ratis fails every later write as well, but runs on, and a leader keeps its place. */
  @Override
  public void notifyLogFailed(Throwable cause, @Nullable LogEntryProto entry) {
    if (!logFailed) {
      logFailed = true;
      log.warn("Cannot write the metadata log, and will open it again: {}", cause.toString());
    }
  }

  @Override
  public long takeSnapshot() throws IOException {
    TermIndex applied = getLastAppliedTermIndex();
    snapshots.write(applied, machine.snapshot());
    return applied.getIndex();
  }

  /** Ratis has received a whole snapshot, and is about to put it in place of the log. */
  @Override
  public void pause() {
    try {
      snapshots.syncReceived();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    if (getLifeCycle().compareAndTransition(State.RUNNING, State.PAUSING)) {
      getLifeCycle().transition(State.PAUSED);
    }
  }

  @Override
  public void reinitialize() throws IOException {
    restoreLatest();
  }

  private void restoreLatest() throws IOException {
    getLifeCycle().transition(State.STARTING);
    SingleFileSnapshotInfo latest = snapshots.loadLatestSnapshot();
    if (latest != null) {
      machine.restore(SnapshotFiles.read(latest));
      setLastAppliedTermIndex(latest.getTermIndex());
    }
    wantedVoters = List.copyOf(machine.wantedVoters());
    getLifeCycle().transition(State.RUNNING);
  }
}
