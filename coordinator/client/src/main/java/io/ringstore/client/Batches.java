package io.ringstore.client;

import io.netty.util.concurrent.EventExecutor;
import io.ringstore.v1.Result;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import java.util.function.Function;

/** Runs a batch as separate calls, so that each entry is routed, stamped and retried on its own. */
final class Batches {
  private Batches() {}

  /** Completes with a result for each request, in order. */
  static <Q, R> CompletableFuture<List<Result>> run(
      EventExecutor loop,
      List<Q> requests,
      Function<Q, CompletableFuture<R>> call,
      BiConsumer<Result.Builder, R> setResponse) {
    List<CompletableFuture<Result>> entries = new ArrayList<>(requests.size());
    for (Q request : requests) {
      Result.Builder result = Result.newBuilder().setId(entries.size());
      entries.add(
          call.apply(request)
              .handle(
                  (response, error) -> {
                    if (error == null) {
                      setResponse.accept(result, response);
                    } else {
                      result.setFailure(((RingstoreException) error).failure());
                    }
                    return result.build();
                  }));
    }
    CompletableFuture<List<Result>> all = new LoopFuture<>(loop);
    var unused =
        CompletableFuture.allOf(entries.toArray(CompletableFuture[]::new))
            .thenRun(() -> all.complete(entries.stream().map(CompletableFuture::join).toList()));
    return all;
  }
}
