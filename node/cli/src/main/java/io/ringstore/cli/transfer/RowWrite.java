package io.ringstore.cli.transfer;

import io.ringstore.model.key.Key;
import io.ringstore.v1.Operation;
import io.ringstore.v1.Value;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One row of the input as a put.
 *
 * @param partition the partition key as stored, so that equal keys are equal however spelled
 * @param exclusiveRow the row's key, if writes to it that overlap in time may swap places
 */
record RowWrite(
    long line, List<Value> partitionKey, Key partition, @Nullable Key exclusiveRow, Operation put) {
  /** About what the row takes on the wire and in a replica's queue. */
  int bytes() {
    return partition.bytes().length + put.getSerializedSize();
  }
}
