package io.ringstore.client;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Preconditions.checkState;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.ringstore.v1.Delete;
import io.ringstore.v1.DeleteCells;
import io.ringstore.v1.MutateRequest;
import io.ringstore.v1.MutateResponse;
import io.ringstore.v1.Put;
import io.ringstore.v1.SetValue;
import io.ringstore.v1.Value;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Puts and deletes in one partition, applied together by {@link #execute}. {@link #set}, {@link
 * #add}, {@link #remove} and {@link #ttl} belong to the put before them. Not thread-safe.
 */
public final class Mutation {
  private final RingstoreClient client;
  private final MutateRequest.Builder request;

  Mutation(RingstoreClient client, MutateRequest.Builder request) {
    this.client = client;
    this.request = request;
  }

  /** Creates a row, or starts to change it. */
  @CanIgnoreReturnValue
  public Mutation put(Object... clusteringKey) {
    request
        .addOperationsBuilder()
        .setPut(Put.newBuilder().addAllClusteringKey(Values.list(clusteringKey)));
    return this;
  }

  /** Writes a cell. Null deletes it; a set or a map replaces all elements. */
  @CanIgnoreReturnValue
  public Mutation set(String column, @Nullable Object value) {
    currentPut().putColumns(column, Values.of(value));
    return this;
  }

  /** Adds elements to a set column. */
  @CanIgnoreReturnValue
  public Mutation add(String column, Set<?> elements) {
    return addElements(column, Values.of(elements));
  }

  /** Puts entries in a map column. */
  @CanIgnoreReturnValue
  public Mutation add(String column, Map<?, ?> entries) {
    return addElements(column, Values.of(entries));
  }

  /** Takes elements out of a set column, or keys out of a map column, before any are added. */
  @CanIgnoreReturnValue
  public Mutation remove(String column, Collection<?> elements) {
    Put.Builder put = currentPut();
    SetValue earlier = put.getRemoveElementsOrDefault(column, SetValue.getDefaultInstance());
    put.putRemoveElements(column, earlier.toBuilder().mergeFrom(Values.set(elements)).build());
    return this;
  }

  /** What the put writes expires after this long, in whole seconds. Zero is never. */
  @CanIgnoreReturnValue
  public Mutation ttl(Duration ttl) {
    checkArgument(ttl.toNanosPart() == 0, "a TTL must be whole seconds, not %s", ttl);
    currentPut().setTtlSeconds(ttl.toSeconds());
    return this;
  }

  /** Deletes a row; given a key prefix, all rows that share it; given nothing, the partition. */
  @CanIgnoreReturnValue
  public Mutation delete(Object... clusteringKey) {
    request
        .addOperationsBuilder()
        .setDelete(Delete.newBuilder().addAllClusteringKey(Values.list(clusteringKey)));
    return this;
  }

  @CanIgnoreReturnValue
  public Mutation deleteSlice(Slice slice) {
    request.addOperationsBuilder().setDeleteRange(slice.range());
    return this;
  }

  /** Deletes cells of a row. Unlike a put of nulls, it does not create the row. */
  @CanIgnoreReturnValue
  public Mutation deleteCells(List<String> columns, Object... clusteringKey) {
    request
        .addOperationsBuilder()
        .setDeleteCells(
            DeleteCells.newBuilder()
                .addAllColumns(columns)
                .addAllClusteringKey(Values.list(clusteringKey)));
    return this;
  }

  /** Orders the whole mutation as if it were made at this past time, for backfills. */
  @CanIgnoreReturnValue
  public Mutation timestamp(Instant time) {
    Duration sinceEpoch = Duration.between(Instant.EPOCH, time.truncatedTo(ChronoUnit.MICROS));
    request.setTimestampMicros(TimeUnit.MICROSECONDS.convert(sinceEpoch));
    return this;
  }

  /** The request, for a batch. */
  public MutateRequest toRequest() {
    return request.build();
  }

  @CanIgnoreReturnValue
  public MutateResponse execute() {
    return client.mutate(toRequest());
  }

  public CompletableFuture<MutateResponse> executeAsync() {
    return client.mutateAsync(toRequest());
  }

  private Mutation addElements(String column, Value more) {
    Put.Builder put = currentPut();
    Value earlier = put.getAddElementsOrDefault(column, Value.getDefaultInstance());
    put.putAddElements(column, earlier.toBuilder().mergeFrom(more).build());
    return this;
  }

  private Put.Builder currentPut() {
    int last = request.getOperationsCount() - 1;
    checkState(last >= 0 && request.getOperationsOrBuilder(last).hasPut(), "call put(...) first");
    return request.getOperationsBuilder(last).getPutBuilder();
  }
}
