package io.ringstore.client;

import static com.google.common.base.Preconditions.checkElementIndex;
import static com.google.common.base.Preconditions.checkState;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.ringstore.v1.MutateResponse;
import io.ringstore.v1.Row;
import io.ringstore.v1.Unmet;
import io.ringstore.v1.Value;
import java.util.List;
import java.util.Map;

/** The answer to a {@link Mutation}. Immutable. */
public final class WriteResult {
  private final MutateResponse response;

  WriteResult(MutateResponse response) {
    this.response = response;
  }

  /** False only if a condition did not hold. Then nothing has changed. */
  public boolean applied() {
    return !response.hasUnmet();
  }

  public long stampMicros() {
    return response.getStampMicros();
  }

  /** The new values that the mutation's only increment wrote. */
  public TypedRow sums() {
    checkState(response.getSumsCount() < 2, "there are several increments; call sums(index)");
    return sums(0);
  }

  /**
   * The new values that one increment wrote, counting the mutation's increments from 0.
   *
   * @throws ConditionNotMetException if the mutation was not applied
   */
  public TypedRow sums(int index) {
    requireApplied();
    checkElementIndex(index, response.getSumsCount(), "the increment's index");
    Map<String, Value> sums = response.getSums(index).getColumnsMap();
    return new TypedRow(
        List.copyOf(sums.keySet()), Row.newBuilder().addAllValues(sums.values()).build());
  }

  /** Of a mutation that was not applied: the index of the first condition that did not hold. */
  public int unmetCondition() {
    return unmet().getCondition();
  }

  /**
   * Of a mutation that was not applied: those of the conditions' rows that exist, in clustering
   * order, with all columns and their cell times.
   */
  public List<TypedRow> currentRows() {
    Unmet unmet = unmet();
    return unmet.getRowsList().stream()
        .map(row -> new TypedRow(unmet.getColumnsList(), row))
        .toList();
  }

  @Override
  public String toString() {
    return applied() ? "applied" : "not applied, current rows " + currentRows();
  }

  @CanIgnoreReturnValue
  WriteResult requireApplied() {
    if (!applied()) {
      throw new ConditionNotMetException(response);
    }
    return this;
  }

  private Unmet unmet() {
    checkState(!applied(), "the mutation was applied");
    return response.getUnmet();
  }
}
