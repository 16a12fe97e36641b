package io.ringstore.server.api;

import com.google.common.collect.Lists;
import com.google.common.primitives.Longs;
import io.grpc.Context;
import io.grpc.Deadline;
import io.grpc.stub.ServerCallStreamObserver;
import io.grpc.stub.StreamObserver;
import io.ringstore.client.wire.FailureStatus;
import io.ringstore.model.failure.Failures;
import io.ringstore.model.failure.Limits;
import io.ringstore.routing.Coordinator;
import io.ringstore.routing.peer.Budget;
import io.ringstore.server.access.Caller;
import io.ringstore.server.access.Rights;
import io.ringstore.server.runtime.NettyLoop;
import io.ringstore.server.runtime.Presence;
import io.ringstore.server.runtime.Unary;
import io.ringstore.v1.BatchGetRequest;
import io.ringstore.v1.BatchGetResponse;
import io.ringstore.v1.BatchMutateRequest;
import io.ringstore.v1.BatchMutateResponse;
import io.ringstore.v1.Call;
import io.ringstore.v1.DataServiceGrpc;
import io.ringstore.v1.Failure;
import io.ringstore.v1.GetRequest;
import io.ringstore.v1.GetResponse;
import io.ringstore.v1.MutateRequest;
import io.ringstore.v1.MutateResponse;
import io.ringstore.v1.PipelineRequest;
import io.ringstore.v1.PipelineResponse;
import io.ringstore.v1.QueryRequest;
import io.ringstore.v1.Reason;
import io.ringstore.v1.Result;
import io.ringstore.v1.RowPage;
import io.ringstore.v1.ScanRequest;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;

/** Reads and writes. Every form of call becomes the same {@link Call} for the coordinator. */
public final class DataEndpoint extends DataServiceGrpc.DataServiceImplBase {
  private final Presence presence;

  public DataEndpoint(Presence presence) {
    this.presence = presence;
  }

  @Override
  public void mutate(MutateRequest request, StreamObserver<MutateResponse> caller) {
    one(call().setMutate(request), Result::getMutate, caller);
  }

  @Override
  public void get(GetRequest request, StreamObserver<GetResponse> caller) {
    one(call().setGet(request), Result::getGet, caller);
  }

  @Override
  public void query(QueryRequest request, StreamObserver<RowPage> caller) {
    one(call().setQuery(request), Result::getPage, caller);
  }

  @Override
  public void scan(ScanRequest request, StreamObserver<RowPage> caller) {
    one(call().setScan(request), Result::getPage, caller);
  }

  @Override
  public void batchMutate(BatchMutateRequest batch, StreamObserver<BatchMutateResponse> caller) {
    List<Call.Builder> calls =
        Lists.transform(batch.getRequestsList(), request -> call().setMutate(request));
    Unary.answer(
        caller,
        () ->
            all(calls)
                .thenApply(
                    results -> BatchMutateResponse.newBuilder().addAllResults(results).build()));
  }

  @Override
  public void batchGet(BatchGetRequest batch, StreamObserver<BatchGetResponse> caller) {
    List<Call.Builder> calls =
        Lists.transform(batch.getRequestsList(), request -> call().setGet(request));
    Unary.answer(
        caller,
        () ->
            all(calls)
                .thenApply(
                    results -> BatchGetResponse.newBuilder().addAllResults(results).build()));
  }

  @Override
  public StreamObserver<PipelineRequest> pipeline(StreamObserver<PipelineResponse> results) {
    return new PipelineSession(presence, (ServerCallStreamObserver<PipelineResponse>) results);
  }

  /** Ends a little before the caller's deadline, so that it hears why, and with what outcome. */
  private static Call.Builder call() {
    Deadline deadline = Context.current().getDeadline();
    long millis =
        deadline == null
            ? 0
            : Longs.constrainToRange(
                deadline.timeRemaining(TimeUnit.MILLISECONDS) * 9 / 10, 1, Integer.MAX_VALUE);
    return Call.newBuilder().setTimeoutMillis((int) millis);
  }

  private <T> void one(Call.Builder call, Function<Result, T> response, StreamObserver<T> caller) {
    Unary.ignoreCancellation(caller);
    Backlog backlog = Intake.currentCall().newBacklog();
    coordinate(
        presence.currentLoop(),
        call.build(),
        answer -> {
          Result result = backlog.keep(answer);
          backlog.releaseAll();
          if (result.hasFailure()) {
            caller.onError(FailureStatus.toException(result.getFailure()));
          } else {
            Unary.succeed(caller, response.apply(result));
          }
        });
  }

  private CompletableFuture<List<Result>> all(List<Call.Builder> calls) {
    Limits.check("the batch", calls.size(), Limits.BATCH_REQUESTS, "requests");
    NettyLoop loop = presence.currentLoop();
    Budget limit = new Budget(Limits.BATCH_BYTES);
    Backlog backlog = Intake.currentCall().newBacklog();
    List<CompletableFuture<Result>> results = new ArrayList<>(calls.size());
    for (Call.Builder each : calls) {
      Call call = each.setId(results.size()).build();
      CompletableFuture<Result> result = new CompletableFuture<>();
      results.add(result);
      coordinate(
          loop,
          call,
          answer ->
              result.complete(
                  backlog.keep(
                      answer.hasGet() && !limit.tryTake(answer.getSerializedSize())
                          ? tooMuch(call)
                          : answer)));
    }
    return CompletableFuture.allOf(results.toArray(CompletableFuture<?>[]::new))
        .thenApply(
            done -> {
              backlog.releaseAll();
              return Lists.transform(results, CompletableFuture::join);
            });
  }

  private void coordinate(NettyLoop loop, Call call, Consumer<Result> done) {
    Rights rights = Caller.current().findRights();
    Failure refusal = rights == null ? Caller.REVOKED : rights.refusal(call);
    if (refusal == null) {
      presence.coordinate(loop, call, done);
    } else {
      presence.countRefusal(refusal.getReason());
      done.accept(Coordinator.refusal(call, refusal));
    }
  }

  private static Result tooMuch(Call call) {
    return Coordinator.refusal(
        call,
        Failures.notApplied(
            Reason.LIMIT_EXCEEDED,
            "the batch's results are past "
                + (Limits.BATCH_BYTES >> 20)
                + " MiB; read this row in another"));
  }
}
