package io.ringstore.server.raft;

import com.google.common.base.Throwables;
import com.google.protobuf.ByteString;
import io.ringstore.peer.v1.RaftExchangeRequest;
import io.ringstore.peer.v1.RaftExchangeResponse;
import io.ringstore.peer.v1.RaftProposeResponse;
import io.ringstore.peer.v1.RaftRecipient;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.ratis.protocol.ClientId;
import org.apache.ratis.protocol.Message;
import org.apache.ratis.protocol.RaftClientReply;
import org.apache.ratis.protocol.RaftClientRequest;
import org.apache.ratis.protocol.RaftGroup;
import org.apache.ratis.protocol.RaftGroupId;
import org.apache.ratis.protocol.RaftPeer;
import org.apache.ratis.server.DivisionInfo;
import org.apache.ratis.server.RaftServer;
import org.apache.ratis.server.storage.RaftStorage.StartupOption;

/**
 * This member's Ratis server. Thread-safe; only {@link #identity} and {@link #leading} never block.
 */
final class Voter {
  private final RaftRecipient identity;
  private final RaftServer server;
  private final RaftGroupId groupId;
  private final DivisionInfo state;
  private final ClientId clientId = ClientId.randomId();
  private final AtomicLong callIds = new AtomicLong();

  private Voter(RaftRecipient identity, RaftServer server, RaftGroupId groupId) throws IOException {
    this.identity = identity;
    this.server = server;
    this.groupId = groupId;
    this.state = server.getDivision(groupId).getInfo();
  }

  static Voter start(Path dir, Group group, Machine machine) throws IOException {
    RatisSettings.quietenLogging();
    Files.createDirectories(dir);
    RaftGroupId groupId = RaftGroupId.valueOf(group.clusterId());
    List<RaftPeer> peers =
        group.voters().stream()
            .map(voter -> RaftPeer.newBuilder().setId(RatisTransport.peerId(voter)).build())
            .toList();
    RaftServer server =
        RaftServer.newBuilder()
            .setServerId(RatisTransport.peerId(group.self()))
            .setGroup(RaftGroup.valueOf(groupId, peers))
            .setProperties(RatisSettings.create(dir, group.self() == group.voters().get(0)))
            .setParameters(RatisTransport.parameters(group))
            .setStateMachine(new RatisMachine(machine))
            // RECOVER formats a missing or half-formatted directory, which FORMAT would refuse.
            .setOption(StartupOption.RECOVER)
            .build();
    try {
      server.start();
      return new Voter(group.recipient(group.self()), server, groupId);
    } catch (IOException | CompletionException e) {
      server.close();
      throw new IOException(Throwables.getRootCause(e).getMessage(), e);
    }
  }

  RaftRecipient identity() {
    return identity;
  }

  boolean leading() {
    return state.isAlive() && state.isLeaderReady();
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

  private static RaftProposeResponse toResponse(RaftClientReply reply) {
    if (!reply.isSuccess()) {
      throw new CompletionException(reply.getException());
    }
    ByteString result = ShadedBytes.fromRatis(reply.getMessage().getContent());
    return RaftProposeResponse.newBuilder().setResult(result).build();
  }
}
