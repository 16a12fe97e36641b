package io.ringstore.cluster.member;

import java.util.List;
import java.util.concurrent.CompletableFuture;

/** For work that waits on several results at once. */
public final class Futures {
  private Futures() {}

  /** The results in the same order, once every future has ended. It fails if any of them did. */
  public static <T> CompletableFuture<List<T>> allAsList(List<CompletableFuture<T>> futures) {
    return CompletableFuture.allOf(futures.toArray(CompletableFuture<?>[]::new))
        .thenApply(ended -> futures.stream().map(CompletableFuture::join).toList());
  }
}
