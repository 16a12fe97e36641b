package io.ringstore.client;

import io.netty.util.concurrent.EventExecutor;
import io.ringstore.v1.Call;
import io.ringstore.v1.GetRequest;
import io.ringstore.v1.GetResponse;
import io.ringstore.v1.QueryRequest;
import io.ringstore.v1.Result;
import io.ringstore.v1.RowPage;
import io.ringstore.v1.ScanRequest;
import org.jspecify.annotations.Nullable;

/** The requests that change nothing, and so can always be sent again. */
final class Reads {
  private Reads() {}

  static Request<GetResponse> get(EventExecutor loop, GetRequest get) {
    return new Request<>(
        loop, get, get.getTable(), get.getPartitionKeyList(), get.getConsistency()) {
      @Override
      void fill(Call.Builder call) {
        call.setGet(get);
      }

      @Override
      @Nullable GetResponse response(Result result) {
        return result.hasGet() ? result.getGet() : null;
      }
    };
  }

  static Request<RowPage> query(EventExecutor loop, QueryRequest query) {
    return new Request<>(
        loop, query, query.getTable(), query.getPartitionKeyList(), query.getConsistency()) {
      @Override
      void fill(Call.Builder call) {
        call.setQuery(query);
      }

      @Override
      @Nullable RowPage response(Result result) {
        return result.hasPage() ? result.getPage() : null;
      }
    };
  }

  static Request<RowPage> scan(EventExecutor loop, ScanRequest scan) {
    return new Request<>(
        loop, scan, scan.getTable(), scan.getFromPartitionKeyList(), scan.getConsistency()) {
      @Override
      void fill(Call.Builder call) {
        call.setScan(scan);
      }

      @Override
      @Nullable RowPage response(Result result) {
        return result.hasPage() ? result.getPage() : null;
      }
    };
  }
}
