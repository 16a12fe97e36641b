package io.ringstore.routing;

import static java.util.Objects.requireNonNull;

import io.ringstore.model.key.Key;
import io.ringstore.model.metadata.Metadata;
import io.ringstore.model.request.RowPresenter;
import io.ringstore.model.schema.TableSchema;
import io.ringstore.peer.v1.HeatSample;
import io.ringstore.peer.v1.Read;
import io.ringstore.routing.quorum.Found;
import io.ringstore.routing.quorum.ReadRound;
import io.ringstore.v1.GetRequest;
import io.ringstore.v1.GetResponse;
import io.ringstore.v1.Result;
import org.jspecify.annotations.Nullable;

/** Reads one row at its consistency level. */
final class GetTask extends ReadTask implements ReadRound.Listener {
  private final GetRequest request;
  private @Nullable RowPresenter presenter;
  private long nowMicros;

  GetTask(Coordinator coordinator, GetRequest request, long roundMicros) {
    super(coordinator, roundMicros);
    this.request = request;
  }

  @Override
  ReadTask inRound(Coordinator owner, long micros) {
    return new GetTask(owner, request, micros);
  }

  @Override
  void attempt(Metadata metadata) {
    TableSchema table = metadata.table(request.getTable());
    Key partition = table.keys().partition(request.getPartitionKeyList());
    Key key = table.keys().row(partition, request.getClusteringKeyList());
    if (!enter(table, partition, HeatSample.Kind.READ)) {
      return;
    }
    nowMicros = nowMicros();
    presenter = new RowPresenter(table, request.getProjection(), nowMicros);
    Read.Builder read =
        Read.newBuilder()
            .setFrom(key.toByteString())
            .setNowMicros(table.isLinearizable() ? nowMicros : 0);
    read(metadata, table, partition, request.getConsistency(), read, coordinator.rowPatience, this);
  }

  @Override
  public void onFound(Found found) {
    try {
      observe(found.rows(), nowMicros);
      RowPresenter rows = requireNonNull(presenter);
      io.ringstore.v1.Row row =
          found.rows().rows().isEmpty() ? null : rows.present(found.rows().rows().get(0));
      GetResponse response =
          row == null
              ? GetResponse.getDefaultInstance()
              : GetResponse.newBuilder().addAllColumns(rows.columnNames()).setRow(row).build();
      finish(Result.newBuilder().setGet(response));
    } catch (RuntimeException e) {
      abort(e);
    }
  }
}
