package io.ringstore.cluster.metadata;

import io.ringstore.model.failure.Refusal;
import io.ringstore.model.metadata.Metadata;

/**
 * The right of whoever asked for a change. A command changes only the metadata that it was made
 * for, so a right that holds in that metadata holds when the change takes effect.
 */
@FunctionalInterface
public interface Mandate {
  /** That of a node's own changes. */
  Mandate OWN = metadata -> {};

  /** Throws {@link Refusal} unless the right holds. Runs on any thread. */
  void check(Metadata metadata);
}
