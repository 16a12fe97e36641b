package io.ringstore.routing;

import com.google.common.collect.Iterables;
import io.ringstore.v1.Call;
import io.ringstore.v1.Condition;
import io.ringstore.v1.MutateRequest;
import io.ringstore.v1.Operation;
import io.ringstore.v1.Put;
import io.ringstore.v1.SetValue;
import io.ringstore.v1.Value;

/** Estimates the memory that a call holds while it is in flight. */
final class Footprint {
  /** Beyond its own bytes, so that small calls are bounded too. */
  private static final int CALL_BYTES = 2048;

  /** A value as parsed and as a cell, beyond its own bytes. */
  private static final int VALUE_BYTES = 128;

  private Footprint() {}

  static long of(Call call) {
    long size = call.getSerializedSize();
    return CALL_BYTES + size + (size < CALL_BYTES / 4 ? 0 : VALUE_BYTES * values(call.getMutate()));
  }

  private static long values(MutateRequest request) {
    long values = 0;
    for (Condition condition : request.getConditionsList()) {
      values += 1 + condition.getClusteringKeyCount() + values(condition.getColumn().getValue());
    }
    for (Operation operation : request.getOperationsList()) {
      Put put = operation.getPut();
      values +=
          2L
              + put.getClusteringKeyCount()
              + operation.getAdd().getColumnsCount()
              + operation.getDeleteCells().getColumnsCount();
      for (Value value :
          Iterables.concat(put.getColumnsMap().values(), put.getAddElementsMap().values())) {
        values += values(value);
      }
      for (SetValue removed : put.getRemoveElementsMap().values()) {
        values += removed.getElementsCount();
      }
    }
    return values;
  }

  private static long values(Value value) {
    return 1 + value.getSetValue().getElementsCount() + 2L * value.getMapValue().getEntriesCount();
  }
}
