package io.ringstore.chaos;

import io.ringstore.client.Mutation;
import io.ringstore.client.Partition;
import io.ringstore.client.Slice;
import io.ringstore.v1.Row;
import java.time.Duration;
import java.util.Map;

/** Clustered rows, with TTLs and with deletes of rows, ranges and the partition. */
final class WideRows extends PlainPartition {
  static final String TABLE = Operator.KEYSPACE + ".wide";
  static final String COLUMNS = "--partition-key p:bigint --clustering-key c:int --column a:bigint";

  WideRows(int partition) {
    super(TABLE, partition, 12, 60);
  }

  @Override
  void write(Caller caller, Partition handle, int serial) {
    int first = caller.random.nextInt(slots);
    int last = Math.min(slots - 1, first + caller.random.nextInt(5));
    if (caller.chance(0.02)) {
      delete(caller, handle.delete(), 0, slots - 1);
    } else if (caller.chance(0.15)) {
      delete(caller, handle.delete(first), first, first);
    } else if (caller.chance(0.15)) {
      delete(caller, handle.deleteSlice(Slice.all().atLeast(first).atMost(last)), first, last);
    } else {
      int ttlSeconds = caller.chance(0.25) ? caller.random.nextInt(1, 20) : 0;
      Mutation puts = handle.mutation();
      for (int row = first; row <= last; row++) {
        puts = puts.put(row).set("a", serial).ttl(Duration.ofSeconds(ttlSeconds));
      }
      put(caller, puts, first, last, serial, ttlSeconds);
    }
  }

  @Override
  Map<Integer, Seen> slotsIn(Row row) {
    return Map.of(
        (int) row.getValues(1).getIntValue(),
        new Seen(row.getValues(2).getIntValue(), row.getCellTimes(2).getWriteTimeMicros()));
  }

  @Override
  boolean isWide() {
    return true;
  }
}
