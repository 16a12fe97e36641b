package io.ringstore.server;

import com.google.common.net.HostAndPort;
import io.ringstore.model.metadata.Metadata;
import io.ringstore.server.config.NodeConfig;
import io.ringstore.server.disk.StartException;
import io.ringstore.v1.Member;
import java.util.Optional;

/** Checks a node's settings against what its cluster has on record for it. */
final class OwnEntry {
  private OwnEntry() {}

  static Optional<Member> find(Metadata metadata, String id) {
    return metadata.members().stream().filter(member -> member.getId().equals(id)).findFirst();
  }

  static String address(NodeConfig config, String host, int port) {
    return config.advertise().orElseGet(() -> HostAndPort.fromParts(host, port)).toString();
  }

  /** Throws {@link StartException} if the settings would make this another node than it was. */
  static Member require(Metadata metadata, String id, NodeConfig config, HostAndPort listen) {
    if (metadata.state().getFeatureLevel() > Metadata.FEATURE_LEVEL) {
      throw new StartException(
          "the cluster uses feature level "
              + metadata.state().getFeatureLevel()
              + ", which needs a later release");
    }
    Member self =
        find(metadata, id)
            .orElseThrow(
                () ->
                    new StartException(
                        "this node's id is not among its cluster's members; the node must be replaced"));
    same("name", self.getName(), config.name());
    same("dc", self.getDc(), config.dc());
    same("rack", self.getRack(), config.rack());
    same(
        config.advertise().isPresent() ? "advertise" : "listen",
        self.getAddress(),
        address(config, listen.getHost(), listen.getPort()));
    return self;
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
