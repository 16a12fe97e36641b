package io.ringstore.server.raft;

import io.grpc.Channel;
import io.ringstore.peer.v1.RaftRecipient;
import java.util.List;
import java.util.UUID;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** What never changes about a group, and one member's channels to the others, by member number. */
record Group(
    UUID clusterId, int self, List<Integer> founders, IntFunction<@Nullable Channel> channels) {
  RaftRecipient recipient(int member) {
    return RaftRecipient.newBuilder().setClusterId(clusterId.toString()).setMember(member).build();
  }

  /** Null for a member that is gone, or not known here yet. */
  @Nullable Channel channel(int member) {
    return channels.apply(member);
  }
}
