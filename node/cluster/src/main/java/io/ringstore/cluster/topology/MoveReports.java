package io.ringstore.cluster.topology;

import com.google.common.collect.Maps;
import io.ringstore.model.metadata.Metadata;
import io.ringstore.peer.v1.MoveReport;
import io.ringstore.peer.v1.Reply;
import io.ringstore.peer.v1.ReportMoves;
import io.ringstore.peer.v1.Request;
import io.ringstore.routing.peer.Messenger;
import java.time.Duration;
import java.util.Collection;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Asks the live members how far they have come with plans and handovers. */
final class MoveReports {
  private static final Duration TIMEOUT = Duration.ofSeconds(2);

  private MoveReports() {}

  /** By member number. One that did not answer is left out. */
  static CompletableFuture<Map<Integer, MoveReport>> gather(
      Messenger messenger, Collection<Integer> members) {
    return messenger
        .callLiving(
            members, Request.newBuilder().setReportMoves(ReportMoves.getDefaultInstance()), TIMEOUT)
        .thenApply(
            replies ->
                Maps.transformValues(Maps.filterValues(replies, Reply::hasMoves), Reply::getMoves));
  }

  /**
   * The members that must catch up in the running plan: the new replicas of every range that moves.
   */
  static Set<Integer> participants(Metadata metadata) {
    Set<Integer> members = new TreeSet<>();
    metadata.cluster().getKeyspacesList().stream()
        .map(metadata::shift)
        .distinct()
        .forEach(shift -> shift.after().holdersOf(shift.changedRanges()).forEach(members::add));
    return members;
  }

  static boolean leavesWithVote(MoveReport report, int member, Metadata metadata) {
    return report.getVoting() && metadata.member(member).getTokensCount() == 0;
  }

  static boolean hasCaughtUp(@Nullable MoveReport report, Metadata metadata) {
    return report != null
        && report.getPlan() == metadata.state().getPlan().getId()
        && report.getProgress().getDone();
  }
}
