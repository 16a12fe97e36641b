package io.ringstore.server.peer;

import io.ringstore.model.metadata.Metadata;
import io.ringstore.peer.v1.Hello;
import io.ringstore.peer.v1.Request;
import io.ringstore.peer.v1.Verdict;
import io.ringstore.routing.peer.ClusterView;
import io.ringstore.routing.peer.Replies;
import io.ringstore.routing.peer.Transport;
import io.ringstore.server.runtime.NettyLoop;
import io.ringstore.v1.Member;
import java.util.HashMap;
import java.util.Map;

/** One event loop's links to its peers. A link opens when there is something to send on it. */
public final class PeerLinks implements Transport {
  /** The versions of the peer protocol that this release speaks. */
  static final int PROTOCOL = 1;

  static final int OLDEST_PROTOCOL = 1;

  private final NettyLoop loop;
  private final ClusterView view;
  private final Transport.Inbox inbox;
  private final Connections connections;
  private final Map<Integer, PeerLink> links = new HashMap<>();

  public PeerLinks(
      NettyLoop loop, ClusterView view, Transport.Inbox inbox, Connections connections) {
    this.loop = loop;
    this.view = view;
    this.inbox = inbox;
    this.connections = connections;
  }

  @Override
  public void send(int member, Request request) {
    PeerLink link = links.get(member);
    if (link == null || link.isBroken()) {
      Metadata metadata = view.metadata();
      Member peer = metadata.findMember(member);
      if (peer == null || peer.getFenced()) {
        links.remove(member);
        inbox.receive(member, Replies.of(request.getId(), Verdict.UNSENT));
        return;
      }
      Hello hello =
          Hello.newBuilder()
              .setProtocol(PROTOCOL)
              .setOldestProtocol(OLDEST_PROTOCOL)
              .setClusterId(metadata.cluster().getId())
              .setFrom(view.self())
              .setFromAddress(connections.ownAddress())
              .setFromId(metadata.member(view.self()).getId())
              .setToId(peer.getId())
              .build();
      link = new PeerLink(loop, peer, hello, inbox, connections);
      links.put(member, link);
    }
    link.send(request);
  }
}
