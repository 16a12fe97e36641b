package io.ringstore.model.metadata;

import io.ringstore.v1.Member;
import java.util.Locale;

/** What a node is for. It is fixed when the node enters a cluster. */
public enum NodeRole {
  /** Holds rows, and coordinates requests. */
  STORAGE,
  /** Coordinates requests, and has no tokens. */
  COORDINATOR;

  public static NodeRole of(Member member) {
    return member.getCoordinatorOnly() ? COORDINATOR : STORAGE;
  }

  /** As users write it. */
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
