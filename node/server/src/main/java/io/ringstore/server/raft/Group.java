package io.ringstore.server.raft;

import io.grpc.Channel;
import io.ringstore.peer.v1.RaftRecipient;
import java.util.List;
import java.util.UUID;
import java.util.function.IntFunction;

/** The voters as one member sees them, and its channels to them, all by member number. */
record Group(UUID clusterId, int self, List<Integer> voters, IntFunction<Channel> channels) {
  RaftRecipient recipient(int member) {
    return RaftRecipient.newBuilder().setClusterId(clusterId.toString()).setMember(member).build();
  }

  Channel channel(int member) {
    return channels.apply(member);
  }
}
