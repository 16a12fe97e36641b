package io.ringstore.chaos;

import io.ringstore.client.Partition;
import io.ringstore.v1.Row;
import java.util.Map;

/** One cell, which is overwritten and deleted. */
final class Register extends PlainPartition {
  static final String TABLE = Operator.KEYSPACE + ".registers";
  static final String COLUMNS = "--partition-key p:bigint --column a:bigint";

  Register(int partition) {
    super(TABLE, partition, 1, 60);
  }

  @Override
  void write(Caller caller, Partition handle, int serial) {
    if (caller.chance(0.3)) {
      delete(caller, handle.delete(), 0, 0);
    } else {
      put(caller, handle.put().set("a", serial), 0, 0, serial, 0);
    }
  }

  @Override
  Map<Integer, Seen> slotsIn(Row row) {
    return Map.of(
        0, new Seen(row.getValues(1).getIntValue(), row.getCellTimes(1).getWriteTimeMicros()));
  }
}
