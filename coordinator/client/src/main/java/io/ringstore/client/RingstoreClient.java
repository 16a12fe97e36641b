package io.ringstore.client;

import com.google.common.annotations.VisibleForTesting;
import io.netty.channel.EventLoop;
import io.netty.channel.EventLoopGroup;
import io.netty.util.concurrent.Future;
import io.ringstore.client.wire.Sockets;
import io.ringstore.v1.BatchGetRequest;
import io.ringstore.v1.BatchGetResponse;
import io.ringstore.v1.BatchMutateRequest;
import io.ringstore.v1.BatchMutateResponse;
import io.ringstore.v1.GetRequest;
import io.ringstore.v1.GetResponse;
import io.ringstore.v1.MutateRequest;
import io.ringstore.v1.MutateResponse;
import io.ringstore.v1.QueryRequest;
import io.ringstore.v1.Result;
import io.ringstore.v1.RowPage;
import io.ringstore.v1.ScanRequest;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * A connection to a cluster. It is thread-safe, and meant to be shared and kept.
 *
 * <p>Requests go straight to a replica, share frames, and are retried on other nodes when that is
 * safe. Writes take effect in the order of the calls, whether or not the caller waits for each; in
 * a linearizable table, only those that do not overlap in time do. Every failure of a request is a
 * {@link RingstoreException}.
 *
 * <p>Futures complete on the client's one event loop, so their callbacks must not block. A blocking
 * call of this client from such a callback throws {@link IllegalStateException}.
 */
public final class RingstoreClient implements AutoCloseable {
  private final EventLoopGroup group = Sockets.eventLoops("ringstore-client", 1);
  private final EventLoop loop = group.next();
  private final AtomicBoolean closed = new AtomicBoolean();
  private final RequestIds requestIds = new RequestIds();
  private final Dispatcher dispatcher;
  private final UnaryCalls unaryCalls;

  RingstoreClient(Settings settings) {
    dispatcher = new Dispatcher(settings, loop);
    unaryCalls = new UnaryCalls(loop, dispatcher::routes, settings.adminTimeout());
    loop.execute(dispatcher::open);
  }

  public static ClientBuilder builder() {
    return new ClientBuilder();
  }

  /** A handle on "keyspace.table" that takes and returns plain Java values. It costs no call. */
  public TableHandle table(String name) {
    return new TableHandle(this, name);
  }

  public SchemaClient schema() {
    return new SchemaClient(unaryCalls);
  }

  public AdminClient admin() {
    return new AdminClient(unaryCalls);
  }

  public AccessClient access() {
    return new AccessClient(unaryCalls);
  }

  public BackupClient backup() {
    return new BackupClient(unaryCalls);
  }

  public TopologyClient topology() {
    return new TopologyClient(unaryCalls);
  }

  /**
   * Changes one partition. The client supplies a missing stamp, and a missing request id unless it
   * knows the table to be ordinary. A condition that does not hold is an answer, not a failure.
   */
  public MutateResponse mutate(MutateRequest request) {
    LoopFuture.checkMayBlock(loop);
    return LoopFuture.await(mutateAsync(request));
  }

  public CompletableFuture<MutateResponse> mutateAsync(MutateRequest request) {
    String id =
        Write.needsId(request, dispatcher.routes()) ? requestIds.next() : request.getRequestId();
    return dispatcher.submit(new Write(loop, request, id));
  }

  /** Reads one row. */
  public GetResponse get(GetRequest request) {
    return LoopFuture.await(getAsync(request));
  }

  public CompletableFuture<GetResponse> getAsync(GetRequest request) {
    return dispatcher.submit(Reads.get(loop, request));
  }

  /** Reads one page of a partition. */
  public RowPage query(QueryRequest request) {
    return LoopFuture.await(queryAsync(request));
  }

  public CompletableFuture<RowPage> queryAsync(QueryRequest request) {
    return dispatcher.submit(Reads.query(loop, request));
  }

  /** Every page of a query. An iterator fetches them as it goes, one ahead. */
  public Iterable<RowPage> queryPages(QueryRequest request) {
    return () ->
        new Pages(
            request.getPageToken(),
            token -> queryAsync(request.toBuilder().setPageToken(token).build()));
  }

  /** Reads one page of a table. */
  public RowPage scan(ScanRequest request) {
    return LoopFuture.await(scanAsync(request));
  }

  public CompletableFuture<RowPage> scanAsync(ScanRequest request) {
    return dispatcher.submit(Reads.scan(loop, request));
  }

  /** Every page of a scan. An iterator fetches them as it goes, one ahead. */
  public Iterable<RowPage> scanPages(ScanRequest request) {
    return () ->
        new Pages(
            request.getPageToken(),
            token -> scanAsync(request.toBuilder().setPageToken(token).build()));
  }

  /** Applies independent mutations, stamped in order. A failure is its entry's result. */
  public BatchMutateResponse batchMutate(BatchMutateRequest request) {
    LoopFuture.checkMayBlock(loop);
    return LoopFuture.await(batchMutateAsync(request));
  }

  public CompletableFuture<BatchMutateResponse> batchMutateAsync(BatchMutateRequest request) {
    return Batches.run(
            loop, request.getRequestsList(), this::mutateAsync, Result.Builder::setMutate)
        .thenApply(results -> BatchMutateResponse.newBuilder().addAllResults(results).build());
  }

  /** Reads independent rows. A failure is its entry's result. */
  public BatchGetResponse batchGet(BatchGetRequest request) {
    return LoopFuture.await(batchGetAsync(request));
  }

  public CompletableFuture<BatchGetResponse> batchGetAsync(BatchGetRequest request) {
    return Batches.run(loop, request.getRequestsList(), this::getAsync, Result.Builder::setGet)
        .thenApply(results -> BatchGetResponse.newBuilder().addAllResults(results).build());
  }

  /** Disconnects. Unfinished requests fail; a write that was sent has an unknown outcome. */
  @Override
  public void close() {
    if (closed.getAndSet(true)) {
      return;
    }
    Future<?> failed = loop.submit(dispatcher::close);
    if (!loop.inEventLoop()) {
      failed.awaitUninterruptibly();
    }
    // The quiet period lets the channels finish closing on the loop.
    var unused = group.shutdownGracefully(200, 2_000, TimeUnit.MILLISECONDS);
  }

  @VisibleForTesting
  Routes routes() {
    return dispatcher.routes();
  }
}
