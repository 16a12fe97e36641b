package io.ringstore.cluster.metadata;

import io.ringstore.model.metadata.Metadata;
import io.ringstore.peer.v1.AccessChange;
import io.ringstore.peer.v1.AccessState;

/** The part of a {@link Transition} that changes who may do what. As pure as the rest. */
final class AccessTransition {
  private AccessTransition() {}

  static AccessState apply(Metadata before, AccessChange change) {
    return before.state().getAccess();
  }
}
