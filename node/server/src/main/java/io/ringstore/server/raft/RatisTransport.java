package io.ringstore.server.raft;

import com.google.common.base.Stopwatch;
import io.grpc.Channel;
import io.grpc.StatusRuntimeException;
import io.ringstore.peer.v1.RaftExchangeRequest;
import io.ringstore.peer.v1.RaftExchangeRequest.Call;
import io.ringstore.peer.v1.RaftExchangeResponse;
import io.ringstore.peer.v1.RaftServiceGrpc;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Collection;
import org.apache.ratis.conf.Parameters;
import org.apache.ratis.proto.RaftProtos.AppendEntriesReplyProto;
import org.apache.ratis.proto.RaftProtos.AppendEntriesRequestProto;
import org.apache.ratis.proto.RaftProtos.InstallSnapshotReplyProto;
import org.apache.ratis.proto.RaftProtos.InstallSnapshotRequestProto;
import org.apache.ratis.proto.RaftProtos.RaftRpcRequestProto;
import org.apache.ratis.proto.RaftProtos.RequestVoteReplyProto;
import org.apache.ratis.proto.RaftProtos.RequestVoteRequestProto;
import org.apache.ratis.proto.RaftProtos.StartLeaderElectionReplyProto;
import org.apache.ratis.proto.RaftProtos.StartLeaderElectionRequestProto;
import org.apache.ratis.protocol.RaftPeer;
import org.apache.ratis.protocol.RaftPeerId;
import org.apache.ratis.rpc.RpcFactory;
import org.apache.ratis.rpc.RpcType;
import org.apache.ratis.server.RaftServer;
import org.apache.ratis.server.RaftServerRpc;
import org.apache.ratis.server.ServerFactory;
import org.apache.ratis.thirdparty.com.google.protobuf.MessageLite;

/**
 * Carries Ratis's calls between voters as bytes, over the node's own channels. Ratis makes each
 * call on a thread of its own, which waits for the answer. A peer's id is its member number.
 */
final class RatisTransport implements RaftServerRpc {
  /** Ratis creates this from its class name, and hands it the {@link #parameters}. */
  static final class Type implements RpcType {
    @Override
    public String name() {
      return Type.class.getName();
    }

    @Override
    public RpcFactory newFactory(Parameters parameters) {
      return new Factory(parameters.getNonNull(GROUP_PARAMETER, Group.class));
    }
  }

  private record Factory(Group group) implements ServerFactory {
    @Override
    public RaftServerRpc newRaftServerRpc(RaftServer server) {
      return new RatisTransport(group, server);
    }

    @Override
    public RpcType getRpcType() {
      return new Type();
    }
  }

  private static final String GROUP_PARAMETER = "ringstore.group";
  private static final Duration DEADLINE = Duration.ofSeconds(10);
  private static final long PAUSE_AFTER_FAILURE_MILLIS = 200;
  private static final Duration START_UP = Duration.ofSeconds(5);
  private static final long START_UP_PAUSE_MILLIS = 25;
  private static final long SYNC_PAUSE_MILLIS = 1;

  private final Group group;
  private final RaftServer server;
  private final Stopwatch age = Stopwatch.createStarted();

  private RatisTransport(Group group, RaftServer server) {
    this.group = group;
    this.server = server;
  }

  static Parameters parameters(Group group) {
    Parameters parameters = new Parameters();
    parameters.put(GROUP_PARAMETER, group, Group.class);
    return parameters;
  }

  static RaftPeerId peerId(int member) {
    return RaftPeerId.valueOf(Integer.toString(member));
  }

  static int member(RaftPeerId peer) {
    return Integer.parseInt(peer.toString());
  }

  /** The receiving end: hands a call to the local server, and waits for its reply. */
  static RaftExchangeResponse deliver(RaftExchangeRequest request, RaftServer server)
      throws IOException {
    ByteBuffer bytes = request.getRequest().asReadOnlyByteBuffer();
    MessageLite reply =
        switch (request.getCall()) {
          case CALL_REQUEST_VOTE ->
              Elections.vote(RequestVoteRequestProto.parseFrom(bytes), server);
          case CALL_APPEND_ENTRIES ->
              server.appendEntries(AppendEntriesRequestProto.parseFrom(bytes));
          case CALL_INSTALL_SNAPSHOT ->
              server.installSnapshot(InstallSnapshotRequestProto.parseFrom(bytes));
          case CALL_START_LEADER_ELECTION ->
              server.startLeaderElection(StartLeaderElectionRequestProto.parseFrom(bytes));
          case CALL_UNSPECIFIED, UNRECOGNIZED ->
              throw new IOException("unknown Raft call " + request.getCallValue());
        };
    return RaftExchangeResponse.newBuilder()
        .setReply(ShadedBytes.fromRatis(reply.toByteString()))
        .build();
  }

  @Override
  public RequestVoteReplyProto requestVote(RequestVoteRequestProto request) throws IOException {
    RatisSettings.endEarlyElection(server.getProperties());
    while (true) {
      try {
        return RequestVoteReplyProto.parseFrom(
            send(Call.CALL_REQUEST_VOTE, request.getServerRequest(), request));
      } catch (IOException e) {
        // Voters start together. Waiting for one that is a moment behind saves an election timeout.
        boolean starting = age.elapsed().compareTo(START_UP) < 0;
        if (!request.getPreVote() || !starting || !pause(START_UP_PAUSE_MILLIS)) {
          throw e;
        }
      }
    }
  }

  @Override
  public AppendEntriesReplyProto appendEntries(AppendEntriesRequestProto request)
      throws IOException {
    while (Elections.outrunsOwnDisk(request, server)) {
      if (!pause(SYNC_PAUSE_MILLIS)) {
        throw new InterruptedIOException("stopped while syncing a configuration");
      }
    }
    return AppendEntriesReplyProto.parseFrom(
        send(Call.CALL_APPEND_ENTRIES, request.getServerRequest(), request));
  }

  @Override
  public InstallSnapshotReplyProto installSnapshot(InstallSnapshotRequestProto request)
      throws IOException {
    return InstallSnapshotReplyProto.parseFrom(
        send(Call.CALL_INSTALL_SNAPSHOT, request.getServerRequest(), request));
  }

  @Override
  public StartLeaderElectionReplyProto startLeaderElection(StartLeaderElectionRequestProto request)
      throws IOException {
    return StartLeaderElectionReplyProto.parseFrom(
        send(Call.CALL_START_LEADER_ELECTION, request.getServerRequest(), request));
  }

  /** Paces the leader's retries: on its own, Ratis resends a snapshot with no pause at all. */
  @Override
  public void handleException(RaftPeerId peer, Exception failure, boolean reconnect) {
    pause(PAUSE_AFTER_FAILURE_MILLIS);
  }

  @Override
  public RpcType getRpcType() {
    return new Type();
  }

  /** A placeholder that is only ever printed: addresses belong to the channels. */
  @Override
  public InetSocketAddress getInetSocketAddress() {
    return InetSocketAddress.createUnresolved("member-" + group.self(), 0);
  }

  @Override
  public void addRaftPeers(Collection<RaftPeer> peers) {}

  @Override
  public void start() {}

  @Override
  public void close() {}

  /** Returns false if Ratis has interrupted the thread, which means that it should stop. */
  private static boolean pause(long millis) {
    try {
      Thread.sleep(millis);
      return true;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    }
  }

  private ByteBuffer send(Call call, RaftRpcRequestProto header, MessageLite message)
      throws IOException {
    int member = member(RaftPeerId.valueOf(header.getReplyId()));
    Channel channel = group.channel(member);
    if (channel == null) {
      throw new IOException("member " + member + " has no address");
    }
    RaftExchangeRequest request =
        RaftExchangeRequest.newBuilder()
            .setRecipient(group.recipient(member))
            .setCall(call)
            .setRequest(ShadedBytes.fromRatis(message.toByteString()))
            .build();
    try {
      return RaftServiceGrpc.newBlockingStub(channel)
          .withDeadlineAfter(DEADLINE)
          .exchange(request)
          .getReply()
          .asReadOnlyByteBuffer();
    } catch (StatusRuntimeException e) {
      // Ratis stops a sender by interrupting it, and retries after any other IOException.
      String cause = "member " + member + ": " + e.getMessage();
      throw Thread.currentThread().isInterrupted()
          ? new InterruptedIOException(cause)
          : new IOException(cause);
    }
  }
}
