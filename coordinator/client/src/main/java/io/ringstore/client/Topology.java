package io.ringstore.client;

import com.google.common.collect.Sets;
import io.grpc.stub.StreamObserver;
import io.netty.channel.EventLoop;
import io.ringstore.model.metadata.Metadata;
import io.ringstore.v1.AdminServiceGrpc;
import io.ringstore.v1.Cluster;
import io.ringstore.v1.GetClusterRequest;
import io.ringstore.v1.Member;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Follows the cluster's metadata, and keeps a link to each contact point and member. Its event loop
 * owns it; any thread may call {@link #routes}.
 */
final class Topology {
  private static final long FETCH_TIMEOUT_SECONDS = 5;
  private static final long FETCH_PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(200);

  private final Settings settings;
  private final EventLoop loop;
  private final Link.Listener listener;
  private final Runnable onChange;
  private final Map<String, Link> links = new LinkedHashMap<>();

  private volatile Routes routes;
  private @Nullable Metadata metadata;

  /** Once known it stays, also when the contact point that gave it leaves the cluster. */
  private @Nullable String localDc;

  private @Nullable Link fetchingFrom;
  private long nextFetchNanos = System.nanoTime();
  private boolean closed;

  Topology(Settings settings, EventLoop loop, Link.Listener listener, Runnable onChange) {
    this.settings = settings;
    this.loop = loop;
    this.listener = listener;
    this.onChange = onChange;
    settings.contactPoints().forEach(a -> links.put(a, new Link(a, settings, loop, listener)));
    localDc = settings.localDatacenter();
    routes = new Routes(settings, links, null, localDc);
  }

  Routes routes() {
    return routes;
  }

  void open() {
    links.values().forEach(Link::open);
  }

  /** Fetches the metadata if a frame shows that it has changed. */
  void onFrame(Link link, long epoch, long nowNanos) {
    Metadata known = metadata;
    if (known != null) {
      link.expect(known.cluster().getId());
    }
    if (link.isForeign() ? !isFoundedAnew(link) : epoch <= (known == null ? 0 : known.epoch())) {
      return;
    }
    boolean fetching = fetchingFrom != null && fetchingFrom.state() == Link.State.UP;
    if (!fetching && nowNanos - nextFetchNanos >= 0) {
      fetch(link);
    }
  }

  void close(String why) {
    closed = true;
    links.values().forEach(link -> link.close(why));
  }

  /**
   * A member's address may pass to a node of any other cluster. So only a contact point can lead to
   * one, and only once every node of the known cluster is down: silence is not enough.
   */
  private boolean isFoundedAnew(Link link) {
    return settings.contactPoints().contains(link.address())
        && links.values().stream()
            .noneMatch(each -> each.state() != Link.State.DOWN && each.isMember());
  }

  private void fetch(Link link) {
    fetchingFrom = link;
    AdminServiceGrpc.newStub(link.channel())
        .withDeadlineAfter(FETCH_TIMEOUT_SECONDS, TimeUnit.SECONDS)
        .withExecutor(loop)
        .getCluster(
            GetClusterRequest.getDefaultInstance(),
            new StreamObserver<>() {
              @Override
              public void onNext(Cluster cluster) {
                adopt(link, cluster);
              }

              @Override
              public void onError(Throwable error) {
                // Requests go on by the old routes, and a later frame asks again.
                nextFetchNanos = System.nanoTime() + FETCH_PAUSE_NANOS;
                fetchingFrom = null;
              }

              @Override
              public void onCompleted() {
                fetchingFrom = null;
              }
            });
  }

  private void adopt(Link source, Cluster cluster) {
    boolean sameCluster = metadata != null && metadata.cluster().getId().equals(cluster.getId());
    if (closed
        || (metadata != null
            && (sameCluster ? metadata.epoch() >= cluster.getEpoch() : !isFoundedAnew(source)))) {
      return;
    }
    if (settings.localDatacenter() == null && (localDc == null || !sameCluster)) {
      localDc =
          Routes.dcByAddress(settings, cluster.getMembersList())
              .get(settings.contactPoints().get(0));
    }
    metadata = Metadata.of(cluster);
    Set<String> wanted = addresses(cluster);
    List<Link> gone = links.values().stream().filter(l -> !wanted.contains(l.address())).toList();
    links.keySet().retainAll(wanted);
    for (String address : wanted) {
      if (!links.containsKey(address)) {
        Link link = new Link(address, settings, loop, listener);
        links.put(address, link);
        link.open();
      }
    }
    links.values().forEach(link -> link.expect(cluster.getId()));
    routes = new Routes(settings, links, metadata, localDc);
    gone.forEach(link -> link.close(link.address() + " is no longer a member's address"));
    onChange.run();
  }

  /** A fenced node may still run, and take writes that the rest of the cluster never sees. */
  private Set<String> addresses(Cluster cluster) {
    Set<String> wanted = new LinkedHashSet<>(settings.contactPoints());
    Set<String> fenced = new HashSet<>();
    cluster.getMembersList().stream()
        .filter(Member::getFenced)
        .map(Member::getAddress)
        .forEach(fenced::add);
    for (Member member : cluster.getMembersList()) {
      if (!member.getFenced()) {
        fenced.remove(member.getAddress()); // A replacement may have taken it over.
        if (settings.tokenAware()) {
          wanted.add(member.getAddress());
        }
      }
    }
    // With no link left, nothing could bring news of such a replacement.
    return fenced.containsAll(wanted) ? wanted : Sets.difference(wanted, fenced);
  }
}
