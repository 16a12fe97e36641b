package io.ringstore.chaos;

import io.ringstore.checker.Action;
import io.ringstore.checker.Change;
import io.ringstore.checker.CheckedTable;
import io.ringstore.checker.PartitionHistory;
import io.ringstore.checker.RandomActions;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.LongSupplier;

/** A partition of a linearizable table. */
final class OrderedPartition implements Subject {
  static final CheckedTable CONDITIONS = new CheckedTable(Operator.KEYSPACE + ".conditions");
  static final CheckedTable COUNTERS = new CheckedTable(Operator.KEYSPACE + ".counters");

  private static final int MOST_WRITES = 100;

  private final CheckedTable table;
  private final int partition;
  private final PartitionHistory history;
  private final RandomActions actions;
  private final AtomicInteger writes = new AtomicInteger();

  OrderedPartition(CheckedTable table, int partition, LongSupplier micros) {
    this.table = table;
    this.partition = partition;
    history = new PartitionHistory(table.name() + " p=" + partition, micros);
    actions = new RandomActions(new Random(partition));
  }

  @Override
  public void write(Caller caller) {
    writes.incrementAndGet();
    var unused =
        act(
            caller,
            table.equals(COUNTERS)
                ? Action.Write.of(new Change.Add(0, caller.random.nextInt(1, 1_000_000)))
                : actions.write());
  }

  @Override
  public void read(Caller caller) {
    var unused = act(caller, table.equals(COUNTERS) ? new Action.Get(0) : actions.read());
  }

  @Override
  public boolean isFull() {
    return writes.get() >= MOST_WRITES || history.isCrowded();
  }

  @Override
  public boolean readSettled(Caller caller) {
    return act(caller, new Action.Slice(false));
  }

  @Override
  public long check() {
    history.check();
    return history.answers();
  }

  private boolean act(Caller caller, Action action) {
    PartitionHistory.Entry entry = history.begin(action);
    Caller.Reply reply = caller.call(table.call(partition, action).build());
    if (reply.isAnswer()) {
      entry.answered(CheckedTable.answer(reply.result()));
    } else if (reply.isNotApplied()) {
      entry.notApplied();
    }
    return reply.isAnswer();
  }
}
