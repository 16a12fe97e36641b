package io.ringstore.client;

import io.ringstore.v1.RowPage;
import java.util.Iterator;
import java.util.NoSuchElementException;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Walks the pages of a read, fetching one ahead of the caller. After a failure, {@link #next} asks
 * for the same page again. Not thread-safe.
 */
final class Pages implements Iterator<RowPage> {
  private final Function<String, CompletableFuture<RowPage>> fetch;

  /** The token of the next page to return; null after the last. */
  private @Nullable String token;

  private @Nullable CompletableFuture<RowPage> ahead;

  Pages(String firstToken, Function<String, CompletableFuture<RowPage>> fetch) {
    this.token = firstToken;
    this.fetch = fetch;
  }

  @Override
  public boolean hasNext() {
    return token != null;
  }

  @Override
  public RowPage next() {
    if (token == null) {
      throw new NoSuchElementException();
    }
    CompletableFuture<RowPage> coming = ahead != null ? ahead : fetch.apply(token);
    ahead = null;
    RowPage page = LoopFuture.await(coming);
    if (page.getNextPageToken().isEmpty()) {
      token = null;
    } else {
      token = page.getNextPageToken();
      ahead = fetch.apply(token);
    }
    return page;
  }
}
