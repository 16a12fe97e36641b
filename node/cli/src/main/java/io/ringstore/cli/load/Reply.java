package io.ringstore.cli.load;

import io.ringstore.client.RingstoreException;
import io.ringstore.v1.Outcome;
import java.nio.ByteBuffer;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;

/** Takes the answer to one call of a {@link Driver}: any rows, and then its end. */
public interface Reply {
  void row(long key, ByteBuffer value);

  void done();

  /** {@code notApplied}: the store has promised that the call changed nothing. */
  void failed(Throwable error, boolean notApplied);

  /** Hands a call's response to {@code onResponse}, or fails this reply. */
  default <T> void after(CompletionStage<T> call, Consumer<T> onResponse) {
    var unused =
        call.whenComplete(
            (response, error) -> {
              if (error != null) {
                failed(
                    error,
                    error instanceof RingstoreException e && e.outcome() == Outcome.NOT_APPLIED);
                return;
              }
              try {
                onResponse.accept(response);
              } catch (RuntimeException malformed) {
                // The future would swallow it, and the run would wait for this reply forever.
                failed(malformed, false);
              }
            });
  }
}
