package io.ringstore.server;

import com.google.common.net.HostAndPort;
import io.ringstore.cluster.ClusterNode;
import io.ringstore.cluster.member.Background;
import io.ringstore.cluster.member.Retirement;
import io.ringstore.model.metadata.Metadata;
import io.ringstore.model.metadata.NodeRole;
import io.ringstore.peer.v1.Command;
import io.ringstore.peer.v1.Identity;
import io.ringstore.routing.time.Loop;
import io.ringstore.server.config.NodeConfig;
import io.ringstore.server.disk.StartException;
import io.ringstore.v1.Member;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps a node's settings, and what its cluster has on record for it, in step. */
final class OwnEntry {
  private static final Logger log = LoggerFactory.getLogger(OwnEntry.class);
  private static final long RETRY_NANOS = TimeUnit.SECONDS.toNanos(1);

  private OwnEntry() {}

  static Optional<Member> find(Metadata metadata, String id) {
    return metadata.members().stream().filter(member -> member.getId().equals(id)).findFirst();
  }

  static String address(NodeConfig config, String host, int port) {
    return config.advertise().orElseGet(() -> HostAndPort.fromParts(host, port)).toString();
  }

  static Identity.Builder identity(NodeConfig config, String id, String address) {
    Member.Builder self =
        Member.newBuilder()
            .setId(id)
            .setName(config.name())
            .setAddress(address)
            .setDc(config.dc())
            .setRack(config.rack())
            .setCoordinatorOnly(config.role() == NodeRole.COORDINATOR);
    return Identity.newBuilder().setMember(self).setVnodes(config.vnodes());
  }

  /** Throws {@link StartException} if the settings would make this another node than it was. */
  static Member require(Metadata metadata, String id, NodeConfig config) {
    if (metadata.state().getFeatureLevel() > Metadata.FEATURE_LEVEL) {
      throw new StartException(
          "the cluster uses feature level "
              + metadata.state().getFeatureLevel()
              + ", which needs a later release");
    }
    if (metadata.state().hasAccess() && config.tls().isEmpty() && !config.insecure()) {
      throw new StartException(
          "this data directory belongs to a secure cluster; set tls_cert, tls_key and tls_ca, or set insecure: true on every node to let in all who reach it");
    }
    Member self =
        find(metadata, id)
            .orElseThrow(
                () ->
                    new StartException(
                        "this node's id is not among its cluster's members; the node must be replaced"));
    same("name", self.getName(), config.name());
    same("role", NodeRole.of(self).toString(), config.role().toString());
    same("dc", self.getDc(), config.dc());
    same("rack", self.getRack(), config.rack());
    return self;
  }

  /** Has the cluster record the node's address if that has changed, trying until it does. */
  static void announce(ClusterNode node, String address, Loop loop) {
    Member self = node.membership().metadata().member(node.membership().self());
    if (!self.getAddress().equals(address)) {
      Background.watch(
          log,
          "Announcing the new address",
          node.commit(
                  Command.newBuilder()
                      .setRelocate(
                          Member.newBuilder().setNumber(self.getNumber()).setAddress(address)))
              .handle((made, error) -> true)
              .thenCompose(tried -> loop.pause(RETRY_NANOS))
              .thenRun(() -> announce(node, address, loop)));
    }
  }

  /** Why a retired node may not run, and what to do instead. */
  static String refusal(NodeConfig config, Retirement why) {
    return switch (why) {
      case OUTDATED ->
          "the data directory of "
              + config.name()
              + " is an older copy than its peers have seen, and could bring deleted rows back; empty it and replace the node with: bootstrap-node --replace "
              + config.name();
      case REMOVED ->
          config.name()
              + " has been removed from its cluster, and its data may never return; to add this host again, empty "
              + config.dataDir()
              + " and run: bootstrap-node --join";
    };
  }

  private static void same(String key, String recorded, String configured) {
    if (!recorded.equals(configured)) {
      throw new StartException(
          "the cluster knows this data directory with "
              + key
              + " "
              + recorded
              + ", not "
              + configured
              + "; set it back");
    }
  }
}
