package io.ringstore.client;

import com.google.common.collect.Maps;
import io.ringstore.model.failure.Refusal;
import io.ringstore.model.metadata.Metadata;
import io.ringstore.model.schema.TableSchema;
import io.ringstore.v1.Member;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Chooses the node for a request at one epoch: a local replica, else any local node, else any node.
 * Among equals it takes the one with the fewest calls in flight. That steers around a slow node,
 * and refills a node that has just answered with one large frame rather than many small ones.
 */
final class Routes {
  private static final int[] NO_REPLICAS = {};

  private final @Nullable Metadata metadata;
  private final List<Link> all;
  private final List<Link> local;

  /** Indexed by member number. Empty when requests are not routed by token. */
  private final @Nullable Link[] localMembers;

  /** {@code links} is by address, and starts with the contact points. */
  Routes(
      Settings settings,
      Map<String, Link> links,
      @Nullable Metadata metadata,
      @Nullable String localDc) {
    this.metadata = metadata;
    this.all = List.copyOf(links.values());
    List<Member> members = metadata == null ? List.of() : metadata.cluster().getMembersList();
    Set<String> localAddresses = localAddresses(settings, members, localDc);
    this.local = all.stream().filter(link -> localAddresses.contains(link.address())).toList();
    int highest = members.stream().mapToInt(Member::getNumber).max().orElse(0);
    this.localMembers = new Link[settings.tokenAware() ? highest + 1 : 0];
    for (Member member : members) {
      if (settings.tokenAware() && localAddresses.contains(member.getAddress())) {
        localMembers[member.getNumber()] = links.get(member.getAddress());
      }
    }
  }

  /** Every link, contact points first. */
  List<Link> all() {
    return all;
  }

  /** The links that could take the request, now or once the metadata is known. */
  List<Link> candidates(Request<?> request) {
    return request.localOnly && metadata != null ? local : all;
  }

  /** Null if no usable node is left that the request has not been told to avoid. */
  @Nullable Link choose(Request<?> request) {
    Link best = null;
    for (int number : replicas(request)) {
      Link replica = localMembers[number];
      // An empty node may have taken a dead member's address, and would refuse the request.
      if (replica != null && replica.isMember()) {
        best = better(best, replica, request);
      }
    }
    if (best == null) {
      best = best(local, request);
    }
    return best != null || request.localOnly ? best : best(all, request);
  }

  private int[] replicas(Request<?> request) {
    if (metadata == null || localMembers.length == 0 || request.partitionKey.isEmpty()) {
      return NO_REPLICAS;
    }
    TableSchema table = metadata.findTable(request.table);
    if (table == null) {
      return NO_REPLICAS;
    }
    try {
      return metadata.replicas(table, table.token(request.partitionKey));
    } catch (Refusal badKey) {
      // This schema may be out of date, so it is for a node to refuse the key.
      return NO_REPLICAS;
    }
  }

  private static @Nullable Link best(List<Link> links, Request<?> request) {
    Link best = null;
    for (Link link : links) {
      best = better(best, link, request);
    }
    return best;
  }

  private static @Nullable Link better(
      @Nullable Link best, @Nullable Link other, Request<?> request) {
    boolean wins =
        other != null
            && (best == null || other.load() < best.load())
            && other.isUsable()
            && !request.avoided.contains(other);
    return wins ? other : best;
  }

  /**
   * A contact point that is not a member's own address, such as an alias or a proxy, has a known
   * data centre only if the cluster has just one.
   */
  static Map<String, String> dcByAddress(Settings settings, List<Member> members) {
    Map<String, String> dcByAddress = new HashMap<>();
    members.forEach(member -> dcByAddress.put(member.getAddress(), member.getDc()));
    if (Set.copyOf(dcByAddress.values()).size() == 1) {
      settings.contactPoints().forEach(a -> dcByAddress.put(a, members.get(0).getDc()));
    }
    return dcByAddress;
  }

  /** While the local data centre is unknown, the first contact point alone stands for it. */
  private static Set<String> localAddresses(
      Settings settings, List<Member> members, @Nullable String localDc) {
    if (members.isEmpty()) {
      return Set.of();
    }
    return localDc == null
        ? Set.of(settings.contactPoints().get(0))
        : Maps.filterValues(dcByAddress(settings, members), localDc::equals).keySet();
  }
}
