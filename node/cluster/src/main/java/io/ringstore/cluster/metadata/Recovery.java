package io.ringstore.cluster.metadata;

import io.ringstore.model.metadata.Metadata;
import io.ringstore.peer.v1.ClusterState;
import io.ringstore.v1.Member;
import java.util.List;
import java.util.Set;

/** Makes the metadata of a new group, after the majority of the old one's voters is lost. */
public final class Recovery {
  /**
   * Puts the survivors' epochs beyond any that the lost side might reach if it is in fact running.
   */
  private static final long EPOCH_LEAP = 1_000_000_000;

  /** Likewise for member numbers, so that a node which joined the lost side counts as removed. */
  private static final int NUMBER_LEAP = 1_000;

  private Recovery() {}

  /** {@code latest} is the newest metadata that any survivor has. */
  public static ClusterState of(Metadata latest, Set<Integer> lost) {
    List<Member> members =
        Voters.assign(
            latest.members().stream()
                .map(
                    member ->
                        member.toBuilder()
                            .setFenced(member.getFenced() || lost.contains(member.getNumber()))
                            .build())
                .toList());
    long epoch = latest.epoch() + EPOCH_LEAP;
    return latest.state().toBuilder()
        .setCluster(
            latest.cluster().toBuilder().setEpoch(epoch).clearMembers().addAllMembers(members))
        .setPlacementEpoch(epoch)
        .setLastMemberNumber(latest.state().getLastMemberNumber() + NUMBER_LEAP)
        .setLogGeneration(latest.state().getLogGeneration() + 1)
        .clearLogFounders()
        .addAllLogFounders(Voters.numbers(members))
        .build();
  }
}
