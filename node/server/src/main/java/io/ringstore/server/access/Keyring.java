package io.ringstore.server.access;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import com.google.common.collect.Maps;
import com.google.protobuf.ByteString;
import io.ringstore.cluster.ClusterNode;
import io.ringstore.model.metadata.Metadata;
import io.ringstore.peer.v1.AccessState;
import io.ringstore.peer.v1.StoredToken;
import io.ringstore.server.runtime.Presence;
import io.ringstore.v1.Role;
import io.ringstore.v1.TokenInfo;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The tokens that a node takes now, by hash: the cluster's, and that of {@code admin_token_hash}.
 * The time that a lookup takes can only tell of a hash, which opens nothing. Thread-safe.
 */
final class Keyring {
  /** No token of the cluster can have this name. */
  private static final Rights FROM_FILE = Rights.ofAdmin("(admin_token_hash)");

  private record Index(AccessState of, Map<ByteString, Supplier<Rights>> tokens) {}

  private final Presence presence;
  private final Supplier<ByteString> fileHash;
  private final boolean mayFound;
  private volatile Index index = index(AccessState.getDefaultInstance());

  /** A node that may not found a cluster takes no token before it knows which are revoked. */
  Keyring(Presence presence, Supplier<ByteString> fileHash, boolean mayFound) {
    this.presence = presence;
    this.fileHash = fileHash;
    this.mayFound = mayFound;
  }

  @Nullable Rights find(ByteString hash) {
    ClusterNode node = presence.find();
    if (node == null) {
      return mayFound && hash.equals(fileHash.get()) ? FROM_FILE : null;
    }
    return findIn(node.membership().metadata(), hash);
  }

  @SuppressWarnings("ReferenceEquality") // Comparing the contents would cost as much as indexing.
  @Nullable Rights findIn(Metadata metadata, ByteString hash) {
    AccessState access = metadata.state().getAccess();
    Index known = index;
    if (known.of() != access) {
      known = index(access);
      index = known;
    }
    Supplier<Rights> rights = known.tokens().get(hash);
    if (rights != null) {
      return rights.get();
    }
    return hash.equals(fileHash.get()) && !hash.equals(access.getFoundingHash()) ? FROM_FILE : null;
  }

  private static Index index(AccessState access) {
    Map<String, Role> roles = Maps.uniqueIndex(access.getRolesList(), Role::getName);
    Map<ByteString, Supplier<Rights>> tokens = new HashMap<>();
    for (StoredToken token : access.getTokensList()) {
      tokens.put(token.getHash(), Suppliers.memoize(() -> rights(token.getInfo(), roles)));
    }
    return new Index(access, tokens);
  }

  private static Rights rights(TokenInfo token, Map<String, Role> roles) {
    return new Rights(
        token.getName(),
        token.getRolesList().stream()
            .flatMap(name -> requireNonNull(roles.get(name)).getGrantsList().stream())
            .distinct()
            .toList());
  }
}
