package io.ringstore.server.raft;

import com.google.common.base.Throwables;
import com.google.protobuf.ByteString;
import io.ringstore.peer.v1.RaftExchangeRequest;
import io.ringstore.peer.v1.RaftExchangeResponse;
import io.ringstore.peer.v1.RaftNeeds;
import io.ringstore.peer.v1.RaftProbeResponse;
import io.ringstore.peer.v1.RaftProposeResponse;
import io.ringstore.server.disk.Sync;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.apache.ratis.protocol.ClientId;
import org.apache.ratis.protocol.Message;
import org.apache.ratis.protocol.RaftClientReply;
import org.apache.ratis.protocol.RaftClientRequest;
import org.apache.ratis.protocol.RaftGroup;
import org.apache.ratis.protocol.RaftGroupId;
import org.apache.ratis.protocol.RaftPeer;
import org.apache.ratis.protocol.SetConfigurationRequest;
import org.apache.ratis.protocol.TransferLeadershipRequest;
import org.apache.ratis.server.DivisionInfo;
import org.apache.ratis.server.RaftConfiguration;
import org.apache.ratis.server.RaftServer;
import org.apache.ratis.server.protocol.TermIndex;
import org.apache.ratis.server.storage.RaftStorage.StartupOption;
import org.apache.ratis.server.storage.RaftStorageDirectory;
import org.apache.ratis.statemachine.SnapshotInfo;

/**
 * This member's Ratis server. Thread-safe; what only reads its state never waits for the disk or
 * the network, apart from {@link #lastEntryTerm} and {@link #settledVoters}.
 */
final class Voter {
  private static final long HAND_OVER_MILLIS = 1_000;

  private final RaftServer server;
  private final RaftGroupId groupId;
  private final RatisMachine machine;
  private final RaftServer.Division division;
  private final DivisionInfo state;
  private final ClientId clientId = ClientId.randomId();
  private final AtomicLong callIds = new AtomicLong();
  private volatile RaftNeeds needs = RaftNeeds.getDefaultInstance();

  private Voter(RaftServer server, RaftGroupId groupId, RatisMachine machine) throws IOException {
    this.server = server;
    this.groupId = groupId;
    this.machine = machine;
    division = server.getDivision(groupId);
    state = division.getInfo();
  }

  /** Where Ratis keeps a group's files. */
  static Path storage(Path dir, Group group) {
    return dir.resolve(group.clusterId().toString());
  }

  /** A stored configuration comes first. Without one, only a founder knows of any voter. */
  static Voter start(Path dir, Group group, Machine machine) throws IOException {
    RatisSettings.quietenLogging();
    Files.createDirectories(dir);
    RaftGroupId groupId = RaftGroupId.valueOf(group.clusterId());
    List<RaftPeer> peers =
        group.founders().contains(group.self()) ? peers(group.founders()) : List.of();
    RatisMachine ratisMachine = new RatisMachine(machine);
    RaftServer server =
        RaftServer.newBuilder()
            .setServerId(RatisTransport.peerId(group.self()))
            .setGroup(RaftGroup.valueOf(groupId, peers))
            .setProperties(RatisSettings.create(dir, group.self() == group.founders().get(0)))
            .setParameters(RatisTransport.parameters(group))
            .setStateMachine(ratisMachine)
            // RECOVER formats a missing or half-formatted directory, which FORMAT would refuse.
            .setOption(StartupOption.RECOVER)
            .build();
    try {
      server.start();
      syncNames(storage(dir, group).resolve(RaftStorageDirectory.CURRENT_DIR_NAME));
      return new Voter(server, groupId, ratisMachine);
    } catch (IOException | CompletionException e) {
      server.close();
      throw new IOException(Throwables.getRootCause(e).getMessage(), e);
    }
  }

  /**
   * Ratis syncs its files, but not the directories that it makes for them, which a power cut could
   * then take away with the votes. These are the files' own, the group's, the generation's, that of
   * all logs, and the node's.
   */
  private static void syncNames(Path current) throws IOException {
    for (Path dir : Stream.iterate(current.toAbsolutePath(), Path::getParent).limit(5).toList()) {
      Sync.path(dir);
    }
  }

  /** False once only a new voter can go on. */
  boolean alive() {
    return state.isAlive() && !machine.hasLogFailed();
  }

  boolean leading() {
    return alive() && state.isLeaderReady();
  }

  long term() {
    return state.getCurrentTerm();
  }

  /** The term of the last entry in the log or the snapshot, or 0 if there is none. */
  long lastEntryTerm() {
    TermIndex last = division.getRaftLog().getLastEntryTermIndex();
    SnapshotInfo snapshot = machine.getLatestSnapshot();
    return Math.max(last == null ? 0 : last.getTerm(), snapshot == null ? 0 : snapshot.getTerm());
  }

  List<Integer> wantedByMachine() {
    return machine.wantedVoters();
  }

  /** The committed configuration, or nobody while a change of it is in the log. */
  Set<Integer> settledVoters() {
    RaftConfiguration latest = division.getRaftConf();
    boolean settled =
        latest.getPreviousPeers().isEmpty()
            && latest.getLogEntryIndex() <= division.getRaftLog().getLastCommittedIndex();
    return settled ? Set.copyOf(members(latest)) : Set.of();
  }

  /** Tells those who probe whom this voter needs, for as long as it leads in that term. */
  void announce(long term, Set<Integer> needed) {
    needs = RaftNeeds.newBuilder().setTerm(term).addAllMembers(needed).build();
  }

  RaftProbeResponse describe() {
    RaftConfiguration latest = division.getRaftConf();
    RaftProbeResponse.Builder answer =
        RaftProbeResponse.newBuilder()
            .setLeading(leading())
            .addAllVoters(members(latest))
            .setConfigurationIndex(latest.getLogEntryIndex());
    RaftNeeds announced = needs;
    if (answer.getLeading() && announced.getTerm() == term()) {
      answer.setNeeds(announced);
    }
    return answer.build();
  }

  /** Changes the voters if they are still {@code from}. A newcomer counts once it has caught up. */
  CompletableFuture<RaftClientReply> reconfigure(Set<Integer> from, Set<Integer> to)
      throws IOException {
    SetConfigurationRequest.Arguments change =
        SetConfigurationRequest.Arguments.newBuilder()
            .setMode(SetConfigurationRequest.Mode.COMPARE_AND_SET)
            .setServersInCurrentConf(peers(from))
            .setServersInNewConf(peers(to))
            .build();
    return server.setConfigurationAsync(
        new SetConfigurationRequest(
            clientId, server.getId(), groupId, callIds.incrementAndGet(), change));
  }

  CompletableFuture<RaftClientReply> handOver(int successor) throws IOException {
    return server.transferLeadershipAsync(
        new TransferLeadershipRequest(
            clientId,
            server.getId(),
            groupId,
            callIds.incrementAndGet(),
            RatisTransport.peerId(successor),
            HAND_OVER_MILLIS));
  }

  RaftExchangeResponse exchange(RaftExchangeRequest request) throws IOException {
    return RatisTransport.deliver(request, server);
  }

  /**
   * Answers without a result only if nothing was appended. Ratis's own "not the leader" cannot say
   * that: it also answers so for an entry that a deposed leader has already sent out.
   */
  CompletableFuture<RaftProposeResponse> propose(ByteString command) throws IOException {
    if (!leading()) {
      return CompletableFuture.completedFuture(RaftProposeResponse.getDefaultInstance());
    }
    RaftClientRequest request =
        RaftClientRequest.newBuilder()
            .setClientId(clientId)
            .setCallId(callIds.incrementAndGet())
            .setServerId(server.getId())
            .setGroupId(groupId)
            .setType(RaftClientRequest.writeRequestType())
            .setMessage(Message.valueOf(ShadedBytes.toRatis(command)))
            .build();
    return server.submitClientRequestAsync(request).thenApply(Voter::toResponse);
  }

  void close() {
    try {
      server.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static List<RaftPeer> peers(Collection<Integer> members) {
    return members.stream()
        .map(member -> RaftPeer.newBuilder().setId(RatisTransport.peerId(member)).build())
        .toList();
  }

  private static List<Integer> members(RaftConfiguration configuration) {
    return configuration.getCurrentPeers().stream()
        .map(peer -> RatisTransport.member(peer.getId()))
        .toList();
  }

  private static RaftProposeResponse toResponse(RaftClientReply reply) {
    if (!reply.isSuccess()) {
      throw new CompletionException(reply.getException());
    }
    ByteString result = ShadedBytes.fromRatis(reply.getMessage().getContent());
    return RaftProposeResponse.newBuilder().setResult(result).build();
  }
}
