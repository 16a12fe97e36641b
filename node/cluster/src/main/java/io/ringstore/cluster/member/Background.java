package io.ringstore.cluster.member;

import java.util.concurrent.CompletableFuture;
import org.slf4j.Logger;

/** For work that nobody waits on. */
public final class Background {
  private Background() {}

  /** Logs the failure that would otherwise vanish inside the future. */
  @SuppressWarnings("FutureReturnValueIgnored") // This is where a future's outcome ends.
  public static void watch(Logger log, String what, CompletableFuture<?> work) {
    work.whenComplete(
        (result, error) -> {
          if (error != null) {
            log.error("{} failed", what, error);
          }
        });
  }
}
