package io.ringstore.cluster.member;

/** Why a node has left service for good. */
public enum Retirement {
  /** Its disk is an older copy than its peers have seen. */
  OUTDATED,
  /** It was decommissioned, removed, replaced or fenced off, or its join was cancelled. */
  REMOVED
}
