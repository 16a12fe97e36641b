package io.ringstore.server.runtime;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.google.common.base.Throwables;
import io.grpc.stub.ServerCallStreamObserver;
import io.grpc.stub.StreamObserver;
import io.ringstore.client.wire.FailureStatus;
import io.ringstore.model.failure.Failures;
import io.ringstore.model.failure.Refusal;
import io.ringstore.v1.Reason;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Answers unary calls, turning a {@link Refusal} into its status. */
public final class Unary {
  private static final Logger log = LoggerFactory.getLogger(Unary.class);

  private Unary() {}

  public static <T> void answerNow(StreamObserver<T> caller, Supplier<T> work) {
    answer(caller, () -> completedFuture(work.get()));
  }

  @SuppressWarnings("FutureReturnValueIgnored") // Its outcome goes to the caller.
  public static <T> void answer(StreamObserver<T> caller, Supplier<CompletableFuture<T>> work) {
    ignoreCancellation(caller);
    completedFuture(work)
        .thenCompose(Supplier::get)
        .whenComplete(
            (response, error) -> {
              if (error == null) {
                succeed(caller, response);
              } else if (Throwables.getRootCause(error) instanceof Refusal refusal) {
                caller.onError(FailureStatus.toException(refusal.failure()));
              } else {
                log.error("A call failed unexpectedly", error);
                caller.onError(
                    FailureStatus.toException(
                        Failures.unknown(
                            Reason.INTERNAL, "internal error; the node's log has more")));
              }
            });
  }

  public static <T> void succeed(StreamObserver<T> caller, T response) {
    caller.onNext(response);
    caller.onCompleted();
  }

  /** Without a handler, gRPC throws at whoever answers a caller that has given up. */
  public static void ignoreCancellation(StreamObserver<?> caller) {
    ((ServerCallStreamObserver<?>) caller).setOnCancelHandler(() -> {});
  }
}
