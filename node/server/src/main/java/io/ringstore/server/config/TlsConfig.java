package io.ringstore.server.config;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * The settings of a secure node.
 *
 * @param cert its certificate, followed by any intermediate ones
 * @param key the certificate's private key
 * @param ca the authorities that issue nodes' certificates
 * @param peerName the DNS name that tells a node's certificate from others that they issue
 * @param adminTokenHash a file with the hash of a token that this node takes for an admin's
 */
public record TlsConfig(
    Path cert, Path key, Path ca, String peerName, Optional<Path> adminTokenHash) {
  /** No authority but the cluster's own will issue a name under ".invalid". */
  public static final String DEFAULT_PEER_NAME = "node.ringstore.invalid";

  /** The keys that name files. */
  public static final List<String> FILE_KEYS =
      List.of("tls_cert", "tls_key", "tls_ca", "admin_token_hash");

  static Optional<TlsConfig> read(Settings settings) {
    List<Setting> files = FILE_KEYS.stream().map(key -> settings.get(key, "")).toList();
    String peerName = settings.get("tls_peer_name", DEFAULT_PEER_NAME).hostName();
    Setting given = files.stream().filter(file -> !file.text().isEmpty()).findFirst().orElse(null);
    if (given == null) {
      return Optional.empty();
    }
    List<String> missing =
        files.stream().limit(3).filter(file -> file.text().isEmpty()).map(Setting::key).toList();
    if (!missing.isEmpty()) {
      throw given.refusal("also set " + String.join(" and ", missing));
    }
    return Optional.of(
        new TlsConfig(
            files.get(0).path(),
            files.get(1).path(),
            files.get(2).path(),
            peerName,
            files.get(3).optionalPath()));
  }
}
