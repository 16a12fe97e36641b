package io.ringstore.client;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Preconditions.checkState;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import com.google.errorprone.annotations.CheckReturnValue;
import io.ringstore.v1.Add;
import io.ringstore.v1.ColumnTest;
import io.ringstore.v1.Condition;
import io.ringstore.v1.Delete;
import io.ringstore.v1.DeleteCells;
import io.ringstore.v1.MutateRequest;
import io.ringstore.v1.Operation;
import io.ringstore.v1.Operator;
import io.ringstore.v1.Put;
import io.ringstore.v1.SetValue;
import io.ringstore.v1.Value;
import java.math.BigDecimal;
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
 *
 * <p>In a linearizable table it can also increment numbers, and have conditions. A condition tests
 * the row that was named last, by an operation or by {@link #check}, as it is before the mutation.
 * If any condition does not hold, no operation is applied.
 */
public final class Mutation {
  private final RingstoreClient client;
  private final MutateRequest.Builder request;

  /** The clustering key that conditions apply to; null if no row is named. */
  private @Nullable List<Value> row;

  Mutation(RingstoreClient client, MutateRequest.Builder request) {
    this.client = client;
    this.request = request;
  }

  /** Creates a row, or starts to change it. */
  @CanIgnoreReturnValue
  public Mutation put(Object... clusteringKey) {
    request
        .addOperationsBuilder()
        .setPut(Put.newBuilder().addAllClusteringKey(nameRow(clusteringKey)));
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

  /** Starts to add to numbers in a row, with {@link #by}. A cell with no value counts as 0. */
  @CanIgnoreReturnValue
  public Mutation increment(Object... clusteringKey) {
    request.addOperationsBuilder().getAddBuilder().addAllClusteringKey(nameRow(clusteringKey));
    return this;
  }

  /** Adds to an int or a bigint column. The amount may be negative. */
  @CanIgnoreReturnValue
  public Mutation by(String column, long amount) {
    return addAmount(column, Values.of(amount));
  }

  /** Adds to a decimal column. The amount may be negative. */
  @CanIgnoreReturnValue
  public Mutation by(String column, BigDecimal amount) {
    return addAmount(column, Values.of(amount));
  }

  /**
   * What the put or the increment writes expires after this long, in whole seconds. Zero is never.
   */
  @CanIgnoreReturnValue
  public Mutation ttl(Duration ttl) {
    checkArgument(ttl.toNanosPart() == 0, "a TTL must be whole seconds, not %s", ttl);
    if (currentOperation().hasAdd()) {
      currentOperation().getAddBuilder().setTtlSeconds(ttl.toSeconds());
    } else {
      currentPut().setTtlSeconds(ttl.toSeconds());
    }
    return this;
  }

  /** Deletes a row; given a key prefix, all rows that share it; given nothing, the partition. */
  @CanIgnoreReturnValue
  public Mutation delete(Object... clusteringKey) {
    request
        .addOperationsBuilder()
        .setDelete(Delete.newBuilder().addAllClusteringKey(nameRow(clusteringKey)));
    return this;
  }

  @CanIgnoreReturnValue
  public Mutation deleteSlice(Slice slice) {
    request.addOperationsBuilder().setDeleteRange(slice.range());
    row = null;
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
                .addAllClusteringKey(nameRow(clusteringKey)));
    return this;
  }

  /** Names a row for the conditions that follow, without changing it. */
  @CanIgnoreReturnValue
  public Mutation check(Object... clusteringKey) {
    nameRow(clusteringKey);
    return this;
  }

  @CanIgnoreReturnValue
  public Mutation ifExists() {
    newCondition().setExists(true);
    return this;
  }

  @CanIgnoreReturnValue
  public Mutation ifNotExists() {
    newCondition().setExists(false);
    return this;
  }

  /** A cell with no value, or of a missing row, equals null and nothing else. */
  @CanIgnoreReturnValue
  public Mutation ifEqual(String column, @Nullable Object value) {
    return compare(column, Operator.EQUAL, value);
  }

  @CanIgnoreReturnValue
  public Mutation ifNotEqual(String column, @Nullable Object value) {
    return compare(column, Operator.NOT_EQUAL, value);
  }

  /** Like the other three orderings, it does not hold for a cell with no value. */
  @CanIgnoreReturnValue
  public Mutation ifBelow(String column, Object value) {
    return compare(column, Operator.LESS, value);
  }

  @CanIgnoreReturnValue
  public Mutation ifAtMost(String column, Object value) {
    return compare(column, Operator.LESS_OR_EQUAL, value);
  }

  @CanIgnoreReturnValue
  public Mutation ifAbove(String column, Object value) {
    return compare(column, Operator.GREATER, value);
  }

  @CanIgnoreReturnValue
  public Mutation ifAtLeast(String column, Object value) {
    return compare(column, Operator.GREATER_OR_EQUAL, value);
  }

  /**
   * Names the write, so that a linearizable table applies it once however often it is executed, and
   * gives each repeat the first answer. Without it, each execution is a new write.
   */
  @CanIgnoreReturnValue
  public Mutation requestId(String id) {
    checkArgument(!id.isEmpty(), "a request id cannot be empty");
    request.setRequestId(id);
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

  /**
   * Returns only if the mutation was applied.
   *
   * @throws ConditionNotMetException if a condition did not hold
   */
  @CanIgnoreReturnValue
  public WriteResult execute() {
    return tryExecute().requireApplied();
  }

  public CompletableFuture<WriteResult> executeAsync() {
    return tryExecuteAsync().thenApply(WriteResult::requireApplied);
  }

  /** For a condition that is expected to fail at times: ask {@link WriteResult#applied}. */
  @CheckReturnValue
  public WriteResult tryExecute() {
    return new WriteResult(client.mutate(toRequest()));
  }

  @CheckReturnValue
  public CompletableFuture<WriteResult> tryExecuteAsync() {
    return client.mutateAsync(toRequest()).thenApply(WriteResult::new);
  }

  @CanIgnoreReturnValue
  private List<Value> nameRow(Object[] clusteringKey) {
    row = Values.list(clusteringKey);
    return row;
  }

  private Condition.Builder newCondition() {
    checkState(row != null, "name the condition's row first, with an operation or check(...)");
    return request.addConditionsBuilder().addAllClusteringKey(row);
  }

  private Mutation compare(String column, Operator operator, @Nullable Object value) {
    ColumnTest.Builder test =
        ColumnTest.newBuilder().setName(column).setOperator(operator).setValue(Values.of(value));
    newCondition().setColumn(test);
    return this;
  }

  private Mutation addAmount(String column, Value amount) {
    checkState(currentOperation().hasAdd(), "call increment(...) first");
    Add.Builder add = currentOperation().getAddBuilder();
    checkArgument(!add.containsColumns(column), "the column '%s' is given twice", column);
    add.putColumns(column, amount);
    return this;
  }

  private Mutation addElements(String column, Value more) {
    Put.Builder put = currentPut();
    Value earlier = put.getAddElementsOrDefault(column, Value.getDefaultInstance());
    put.putAddElements(column, earlier.toBuilder().mergeFrom(more).build());
    return this;
  }

  private Put.Builder currentPut() {
    checkState(currentOperation().hasPut(), "call put(...) first");
    return currentOperation().getPutBuilder();
  }

  /** An operation of no kind if there is none yet. */
  private Operation.Builder currentOperation() {
    int count = request.getOperationsCount();
    return count == 0 ? Operation.newBuilder() : request.getOperationsBuilder(count - 1);
  }
}
