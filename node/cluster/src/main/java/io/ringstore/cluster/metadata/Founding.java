package io.ringstore.cluster.metadata;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.ByteString;
import io.ringstore.model.failure.Failures;
import io.ringstore.model.failure.Refusal;
import io.ringstore.model.metadata.Metadata;
import io.ringstore.peer.v1.ClusterState;
import io.ringstore.peer.v1.Identity;
import io.ringstore.ring.Newcomer;
import io.ringstore.ring.RingNode;
import io.ringstore.ring.TokenAllocator;
import io.ringstore.v1.Cluster;
import io.ringstore.v1.Member;
import io.ringstore.v1.MemberState;
import io.ringstore.v1.Reason;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Makes a cluster's first metadata. The same nodes always give the same value. */
public final class Founding {

  /** Keyspaces come after the tokens, so the tokens are balanced for the usual factor. */
  public static final int USUAL_REPLICATION = 3;

  private Founding() {}

  /**
   * Throws {@link Refusal} if two founders share a name or an address, if they expect different
   * admins, or if none stores data.
   */
  public static ClusterState of(List<Identity> founders) {
    List<Identity> sorted = new ArrayList<>(founders);
    sorted.sort(
        Comparator.comparing((Identity node) -> node.getMember().getName().length())
            .thenComparing(node -> node.getMember().getName()));
    List<Member> members = sorted.stream().map(Identity::getMember).toList();
    requireDistinct(members, Member::getName, "name");
    requireDistinct(members, Member::getAddress, "address");
    List<Newcomer> newcomers =
        sorted.stream()
            .filter(node -> !node.getMember().getCoordinatorOnly())
            .map(
                node ->
                    new Newcomer(
                        node.getMember().getName(),
                        node.getMember().getDc(),
                        node.getMember().getRack(),
                        node.getVnodes()))
            .toList();
    if (newcomers.isEmpty()) {
      throw new Refusal(
          Reason.CONFLICT,
          "every founder has the role coordinator; a cluster needs a node that stores data");
    }
    Iterator<RingNode> placed =
        TokenAllocator.allocate(List.of(), newcomers, USUAL_REPLICATION).iterator();

    String ids = members.stream().map(Member::getId).collect(Collectors.joining());
    List<Member> numbered = new ArrayList<>();
    for (int i = 0; i < members.size(); i++) {
      long[] tokens = members.get(i).getCoordinatorOnly() ? new long[0] : placed.next().tokens();
      numbered.add(
          members.get(i).toBuilder()
              .setNumber(i + 1)
              .addAllTokens(Arrays.stream(tokens).sorted().boxed().toList())
              .setState(MemberState.NORMAL)
              .build());
    }
    List<Member> voting = Voters.assign(numbered);
    return withFirstAdmin(founders)
        .setCluster(
            Cluster.newBuilder()
                .setId(UUID.nameUUIDFromBytes(ids.getBytes(UTF_8)).toString())
                .setEpoch(1)
                .addAllMembers(voting))
        .setFeatureLevel(Metadata.FEATURE_LEVEL)
        .setPlacementEpoch(1)
        .setLastMemberNumber(members.size())
        .addAllLogFounders(Voters.numbers(voting))
        .build();
  }

  private static ClusterState.Builder withFirstAdmin(List<Identity> founders) {
    List<ByteString> hashes =
        founders.stream()
            .map(Identity::getAdminTokenHash)
            .filter(hash -> !hash.isEmpty())
            .distinct()
            .toList();
    if (hashes.size() > 1) {
      throw new Refusal(
          Reason.CONFLICT,
          "the founders differ in their admin_token_hash files; give all the same");
    }
    ClusterState.Builder state = ClusterState.newBuilder();
    return hashes.isEmpty() ? state : state.setAccess(AccessTransition.first(hashes.get(0)));
  }

  private static void requireDistinct(
      List<Member> members, Function<Member, String> field, String what) {
    Set<String> seen = new HashSet<>();
    for (Member member : members) {
      if (!seen.add(field.apply(member))) {
        throw new Refusal(
            Reason.CONFLICT,
            "two nodes have the %s %s; give each its own",
            what,
            Failures.quote(field.apply(member)));
      }
    }
  }
}
