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
 *
 * <p>A partition of a linearizable table is different: every client takes the same replica, near or
 * far, because requests share rounds at one coordinator and compete between two.
 *
 * <p>A client with an {@link Affinity} does neither while any node on its ring is healthy.
 */
final class Routes {
  private static final int[] NO_REPLICAS = {};

  private record Peer(Link link, String dc, boolean local) {}

  private final @Nullable Metadata metadata;
  private final List<Link> all;
  private final List<Link> local;

  /** Indexed by member number. Empty when requests are not routed by token. */
  private final @Nullable Peer[] members;

  private final @Nullable Affinity affinity;

  /** Whether the affinity's ring is yet to be learned from the metadata. */
  private final boolean awaitsRing;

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
    String key = settings.affinityKey();
    List<String> ring =
        settings.tokenAware()
            ? Affinity.ringOf(members, localAddresses::contains)
            : settings.contactPoints();
    this.affinity =
        key == null
            ? null
            : new Affinity(
                key,
                ring.stream().filter(links::containsKey).map(links::get).toList(),
                settings.affinityWeights());
    this.awaitsRing = key != null && settings.tokenAware() && metadata == null;
    int highest = members.stream().mapToInt(Member::getNumber).max().orElse(0);
    this.members = new Peer[settings.tokenAware() ? highest + 1 : 0];
    for (Member member : members) {
      Link link = links.get(member.getAddress());
      if (settings.tokenAware() && link != null) {
        this.members[member.getNumber()] =
            new Peer(link, member.getDc(), localAddresses.contains(link.address()));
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

  /** Whether the table is known, and is not linearizable. */
  boolean isOrdinary(String name) {
    TableSchema table = findTable(name);
    return table != null && !table.isLinearizable();
  }

  /** Null if no usable node is left that the request has not been told to avoid. */
  @Nullable Link choose(Request<?> request) {
    if (awaitsRing) {
      return null;
    }
    Link pinned =
        affinity == null
            ? null
            : affinity.choose(
                link -> takes(link, request) && (!request.localOnly || local.contains(link)));
    if (pinned == null) {
      return chooseFreely(request);
    }
    return pinned.isUsable() ? pinned : null;
  }

  private @Nullable Link chooseFreely(Request<?> request) {
    TableSchema table = findTable(request.table);
    int[] replicas = replicas(table, request);
    Link best = null;
    if (table != null && table.isLinearizable() && !request.mayBeStale()) {
      best = first(replicas, table.definition().getHomeDc(), request);
    }
    if (best == null) {
      best = bestLocal(replicas, request);
    }
    if (best == null) {
      best = best(local, request);
    }
    return best != null || request.localOnly ? best : best(all, request);
  }

  private @Nullable TableSchema findTable(String name) {
    return metadata == null ? null : metadata.findTable(name);
  }

  private int[] replicas(@Nullable TableSchema table, Request<?> request) {
    if (metadata == null
        || table == null
        || members.length == 0
        || request.partitionKey.isEmpty()) {
      return NO_REPLICAS;
    }
    try {
      return metadata.replicas(table, table.token(request.partitionKey));
    } catch (Refusal badKey) {
      // This schema may be out of date, so it is for a node to refuse the key.
      return NO_REPLICAS;
    }
  }

  /** The first usable replica in ring order: of the data centre, unless that is "". */
  private @Nullable Link first(int[] replicas, String dc, Request<?> request) {
    for (int number : replicas) {
      Peer peer = serving(number);
      if (peer != null && (dc.isEmpty() || dc.equals(peer.dc)) && takes(peer.link, request)) {
        return peer.link;
      }
    }
    return null;
  }

  private @Nullable Link bestLocal(int[] replicas, Request<?> request) {
    Link best = null;
    for (int number : replicas) {
      Peer peer = serving(number);
      if (peer != null && peer.local) {
        best = better(best, peer.link, request);
      }
    }
    return best;
  }

  private @Nullable Peer serving(int number) {
    Peer peer = members[number];
    // An empty node may have taken a dead member's address, and would refuse the request.
    return peer != null && peer.link.isMember() ? peer : null;
  }

  private static @Nullable Link best(List<Link> links, Request<?> request) {
    Link best = null;
    for (Link link : links) {
      best = better(best, link, request);
    }
    return best;
  }

  private static @Nullable Link better(@Nullable Link best, Link other, Request<?> request) {
    return (best == null || other.load() < best.load()) && takes(other, request) ? other : best;
  }

  private static boolean takes(Link link, Request<?> request) {
    return link.isUsable() && !request.avoided.contains(link);
  }

  /**
   * A contact point that is not a member's own address, such as an alias or a proxy, has a known
   * data centre if the cluster has just one. Without token routing, it is taken to be in the one
   * that the client was told is local.
   */
  static Map<String, String> dcByAddress(Settings settings, List<Member> members) {
    Map<String, String> dcByAddress = new HashMap<>();
    members.forEach(member -> dcByAddress.put(member.getAddress(), member.getDc()));
    if (Set.copyOf(dcByAddress.values()).size() == 1) {
      settings.contactPoints().forEach(a -> dcByAddress.put(a, members.get(0).getDc()));
    }
    String told = settings.localDatacenter();
    if (!settings.tokenAware() && told != null && dcByAddress.containsValue(told)) {
      settings.contactPoints().forEach(address -> dcByAddress.putIfAbsent(address, told));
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
