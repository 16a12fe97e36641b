package io.ringstore.cluster.metadata;

import io.ringstore.model.failure.Refusal;
import io.ringstore.v1.ClusterStatus;
import io.ringstore.v1.Reason;
import java.util.List;

/** Decides how far the cluster's feature level can rise. */
public final class Upgrade {
  private Upgrade() {}

  /**
   * The newest level that every member knows. Throws {@link Refusal} if one did not answer: it
   * might run an older release, and could then never start again.
   */
  public static int commonLevel(ClusterStatus status) {
    List<String> silent =
        status.getNodesList().stream()
            .filter(node -> !node.hasLoad())
            .map(node -> node.getMember().getName())
            .toList();
    if (!silent.isEmpty()) {
      throw new Refusal(
          Reason.CONFLICT,
          "every node must be up to say what it supports, and these are not: %s; start or remove them",
          String.join(", ", silent));
    }
    return status.getNodesList().stream()
        .mapToInt(node -> node.getLoad().getFeatureLevel())
        .min()
        .orElseThrow();
  }
}
