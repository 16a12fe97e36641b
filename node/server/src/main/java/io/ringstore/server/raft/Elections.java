package io.ringstore.server.raft;

import java.io.IOException;
import org.apache.ratis.proto.RaftProtos.AppendEntriesRequestProto;
import org.apache.ratis.proto.RaftProtos.LogEntryProto;
import org.apache.ratis.proto.RaftProtos.RaftRpcRequestProto;
import org.apache.ratis.proto.RaftProtos.RequestVoteReplyProto;
import org.apache.ratis.proto.RaftProtos.RequestVoteRequestProto;
import org.apache.ratis.protocol.RaftGroupId;
import org.apache.ratis.protocol.RaftPeerId;
import org.apache.ratis.server.DivisionInfo;
import org.apache.ratis.server.RaftServer;
import org.apache.ratis.server.raftlog.RaftLog;
import org.apache.ratis.util.LifeCycle;

/** Closes the gaps in which Ratis elects nobody although a majority is running. */
final class Elections {
  private Elections() {}

  /**
   * Answers a candidate.
   *
   * <p>The reply leaves out the voter's last entry. A candidate with commits would discard the vote
   * of an empty log, for fear of a wiped disk, and so that of a founder that starts late. A wiped
   * node never comes back under its member number.
   *
   * <p>Nor does the reply tell a candidate to shut down: it may be wanted again, and about to be
   * added.
   */
  static RequestVoteReplyProto vote(RequestVoteRequestProto request, RaftServer server)
      throws IOException {
    wake(request.getServerRequest(), server);
    return server.requestVote(request).toBuilder().clearLastEntry().clearShouldShutdown().build();
  }

  /**
   * Whether a leader is about to send a configuration that is not on its own disk yet. Should it
   * crash then, a voter that is being removed could have the longest log: it would neither stand
   * nor vote for another, and a group of two needs it to.
   */
  static boolean outrunsOwnDisk(AppendEntriesRequestProto request, RaftServer server)
      throws IOException {
    for (LogEntryProto entry : request.getEntriesList()) {
      if (entry.hasConfigurationEntry()
          && entry.getIndex()
              > division(request.getServerRequest(), server).getRaftLog().getFlushIndex()) {
        return true;
      }
    }
    return false;
  }

  /**
   * A server that starts while it is being added or removed refuses to vote until it hears from a
   * leader, though there may be none without its vote. An empty heartbeat in its own term ends that
   * wait, and changes neither its log nor its vote.
   */
  private static void wake(RaftRpcRequestProto header, RaftServer server) throws IOException {
    DivisionInfo state = division(header, server).getInfo();
    if (state.getLifeCycleState() != LifeCycle.State.STARTING) {
      return;
    }
    RaftPeerId leader = state.getLeaderId();
    server.appendEntries(
        AppendEntriesRequestProto.newBuilder()
            .setServerRequest(
                leader == null
                    ? header
                    : header.toBuilder().setRequestorId(leader.toByteString()).build())
            .setLeaderTerm(state.getCurrentTerm())
            .setLeaderCommit(RaftLog.INVALID_LOG_INDEX)
            .build());
  }

  private static RaftServer.Division division(RaftRpcRequestProto header, RaftServer server)
      throws IOException {
    return server.getDivision(RaftGroupId.valueOf(header.getRaftGroupId().getId()));
  }
}
