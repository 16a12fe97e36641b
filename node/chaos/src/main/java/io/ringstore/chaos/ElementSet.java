package io.ringstore.chaos;

import static java.util.stream.Collectors.toMap;

import io.ringstore.checker.RowRead;
import io.ringstore.client.Partition;
import io.ringstore.v1.Row;
import io.ringstore.v1.Value;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A set column. Each element is added at most once, so a lost add stays lost, and shows. */
final class ElementSet extends PlainPartition {
  static final String TABLE = Operator.KEYSPACE + ".sets";
  static final String COLUMNS = "--partition-key p:bigint --column s:set<int>";

  private static final int ELEMENTS = 40;

  ElementSet(int partition) {
    super(TABLE, partition, ELEMENTS, ELEMENTS);
  }

  @Override
  void write(Caller caller, Partition handle, int serial) {
    if (caller.chance(0.01)) {
      delete(caller, handle.delete(), 0, slots - 1);
    } else if (serial >= slots || caller.chance(0.3)) {
      int element = caller.random.nextInt(Math.min(serial + 1, slots));
      delete(caller, handle.put().remove("s", List.of(element)), element, element);
    } else {
      put(caller, handle.put().add("s", Set.of(serial)), serial, serial, serial, 0);
    }
  }

  @Override
  Map<Integer, Seen> slotsIn(Row row) {
    return row.getValues(1).getSetValue().getElementsList().stream()
        .map(Value::getIntValue)
        .collect(toMap(Long::intValue, element -> new Seen(element, RowRead.NOT_TOLD)));
  }
}
