package io.ringstore.client;

import io.grpc.Metadata;
import io.ringstore.ring.EnvoyRing;
import io.ringstore.ring.EnvoyRing.Host;
import io.ringstore.v1.Member;
import io.ringstore.v1.MemberState;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Pins a client to the node that Envoy's RING_HASH would choose for its key. Like Envoy, it builds
 * the ring of the healthy hosts alone. The event loop owns it.
 */
final class Affinity {
  /** Carries the key on every call, for a proxy to hash. */
  static final Metadata.Key<String> HEADER =
      Metadata.Key.of("ringstore-affinity", Metadata.ASCII_STRING_MARSHALLER);

  private final long hash;
  private final List<Host<Link>> hosts;
  private final boolean[] healthy;

  /** The healthy hosts, from the key's own round the ring. */
  private List<Link> preferred = List.of();

  Affinity(String key, List<Link> links, Map<String, Integer> weights) {
    hash = EnvoyRing.hash(key);
    hosts =
        links.stream()
            .filter(link -> weights.getOrDefault(link.address(), 1) > 0)
            .map(link -> new Host<>(link, link.address(), weights.getOrDefault(link.address(), 1)))
            .toList();
    healthy = new boolean[hosts.size()];
  }

  /**
   * The addresses of a data centre's ring: its coordinators, or with none all of its members. Order
   * decides who gets an entry that rounding leaves over, so it must not depend on who joined first.
   */
  static List<String> ringOf(List<Member> members, Predicate<String> isLocal) {
    List<Member> local =
        members.stream()
            .filter(member -> isLocal.test(member.getAddress()) && !member.getFenced())
            .filter(member -> member.getState() != MemberState.LEAVING)
            .toList();
    List<Member> coordinators = local.stream().filter(Member::getCoordinatorOnly).toList();
    return (coordinators.isEmpty() ? local : coordinators)
        .stream().map(Member::getAddress).distinct().sorted().toList();
  }

  /**
   * The first host that fits, or null. It may be a {@link Link.State#NEW} one, which is worth a
   * short wait: otherwise the first requests would go to whichever node connects first.
   */
  @Nullable Link choose(Predicate<Link> fits) {
    refresh();
    for (Link link : preferred) {
      if (link.state() == Link.State.NEW || fits.test(link)) {
        return link;
      }
    }
    return null;
  }

  private void refresh() {
    boolean changed = false;
    for (int i = 0; i < healthy.length; i++) {
      Link link = hosts.get(i).value();
      boolean now =
          link.state() == Link.State.NEW || (link.state() == Link.State.UP && link.isMember());
      changed |= now != healthy[i];
      healthy[i] = now;
    }
    if (changed) {
      List<Host<Link>> up =
          IntStream.range(0, healthy.length).filter(i -> healthy[i]).mapToObj(hosts::get).toList();
      preferred = up.isEmpty() ? List.of() : EnvoyRing.of(up).hosts(hash, up.size());
    }
  }
}
