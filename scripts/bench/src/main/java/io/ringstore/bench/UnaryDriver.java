package io.ringstore.bench;

import io.grpc.ManagedChannel;
import io.grpc.stub.StreamObserver;
import io.ringstore.cli.load.Driver;
import io.ringstore.cli.load.LoadTable;
import io.ringstore.cli.load.Reply;
import io.ringstore.v1.DataServiceGrpc;
import io.ringstore.v1.DataServiceGrpc.DataServiceStub;
import java.util.List;
import java.util.function.Consumer;

/** Drives Ringstore with generated stubs alone: a call for each request, no stamps, no retries. */
final class UnaryDriver implements Driver {
  private final List<DataServiceStub> stubs;
  private final LoadTable table;

  UnaryDriver(List<ManagedChannel> channels, LoadTable table) {
    this.stubs = channels.stream().map(DataServiceGrpc::newStub).toList();
    this.table = table;
  }

  @Override
  public void write(long key, byte[] value, Reply reply) {
    stub(key).mutate(table.write(key, value), observer(reply, acknowledged -> {}));
  }

  @Override
  public void delete(long key, Reply reply) {
    stub(key).mutate(table.delete(key), observer(reply, acknowledged -> {}));
  }

  @Override
  public void read(long key, Reply reply) {
    stub(key).get(table.read(key), observer(reply, row -> LoadTable.deliver(key, row, reply)));
  }

  @Override
  public void slice(long first, int count, Reply reply) {
    throw new UnsupportedOperationException("a narrow table has no slices");
  }

  @Override
  public boolean keepsCallOrder() {
    return false;
  }

  /** Spreads keys evenly, with no regard to tokens. */
  private DataServiceStub stub(long key) {
    return stubs.get(Math.floorMod(key, stubs.size()));
  }

  private static <T> StreamObserver<T> observer(Reply reply, Consumer<T> onResponse) {
    return new StreamObserver<>() {
      @Override
      public void onNext(T response) {
        onResponse.accept(response);
      }

      @Override
      public void onError(Throwable error) {
        reply.failed(error, false);
      }

      @Override
      public void onCompleted() {
        reply.done();
      }
    };
  }
}
