package io.ringstore.bench;

import com.google.common.base.Stopwatch;
import io.ringstore.cli.load.Driver;
import io.ringstore.cli.load.Generator;
import io.ringstore.cli.load.Layout;
import io.ringstore.cli.load.Ledger;
import io.ringstore.cli.load.Reply;
import io.ringstore.cli.load.Workload;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;

/** The rows that show how Ringstore's cost grows. Each is held against the usual, smaller job. */
record Scaling(Trial trial, RingstoreStore store) {
  private static final int TABLES = 500;
  private static final int CONNECTIONS = 1_000;
  private static final int MIB = 1 << 20;

  Scaling(Trial trial) {
    this(trial, (RingstoreStore) trial.store);
  }

  Figures tenfoldRows() throws IOException, InterruptedException {
    Figures usual = trial.measure(Workload.MIXED, false);
    Ledger ledger = new Ledger(0, 10 * trial.options.keys, Options.VALUE_BYTES);
    return measure("tenfold", trial.fill("tenfold", ledger), Workload.MIXED).against(usual);
  }

  /** In MiB a second. As many bytes are in flight as the client allows with room to spare. */
  Figures largeValues() throws IOException, InterruptedException {
    Figures usual = trial.kib().measure(Workload.WRITE);
    Generator generator =
        Trial.generator(store.open("mib", Layout.NARROW), new Ledger(0, 200, MIB), 16);
    Trial.requireEveryRow(generator.fill().await(), generator.ledger());
    return measure("1 MiB values", generator, Workload.WRITE)
        .against(usual.valued(usual.value() * BigTables.VALUE_BYTES / MIB));
  }

  Figures connections() throws IOException, InterruptedException {
    Figures usual = trial.measure(Workload.MIXED, true);
    Generator generator =
        Trial.generator(store.openUnary(Trial.KEYSPACE, CONNECTIONS), trial.filled(Layout.NARROW));
    return measure("connections", generator, Workload.MIXED).against(usual);
  }

  Figures tables() throws IOException, InterruptedException {
    Figures usual = trial.measure(Workload.MIXED, false);
    Stopwatch creating = Stopwatch.createStarted();
    Driver spread =
        new Spread(
            IntStream.range(0, TABLES)
                .mapToObj(i -> store.open("many" + i, Layout.NARROW))
                .toList());
    long createMillis = creating.elapsed().toMillis();
    Generator generator =
        Trial.generator(spread, new Ledger(0, trial.options.keys, Options.VALUE_BYTES));
    Trial.requireEveryRow(generator.fill().await(), generator.ledger());
    return measure("tables", generator, Workload.MIXED)
        .against(usual)
        .with("create_ms", createMillis);
  }

  /**
   * The cores stay the same, and so does the number in flight for each node. So an equal rate means
   * an equal cost for each operation.
   */
  Figures sixNodes() throws IOException, InterruptedException {
    Figures usual = trial.measure(Workload.MIXED, false);
    trial.workspace.run(
        RingstoreStore.command(trial.options),
        "local",
        "add",
        "--nodes",
        Options.NODES,
        "--dir",
        trial.workspace.cluster());
    Generator generator =
        Trial.generator(
            store.open(Trial.KEYSPACE, Layout.NARROW),
            trial.filled(Layout.NARROW),
            2 * Options.IN_FLIGHT);
    generator.run(Workload.MIXED, trial.side.warmUp(trial.options)).await();
    return measure("six nodes", generator, Workload.MIXED).against(usual);
  }

  private Figures measure(String kind, Generator generator, Workload workload)
      throws IOException, InterruptedException {
    Figures figures =
        trial.measure(
            kind, trial.warmUp(false), 1, length -> generator.run(workload, length).await());
    Trial.requireEveryRow(generator.readAll().await(), generator.ledger());
    TableCheck.requireNoFaults(generator.ledger());
    return figures;
  }

  /** Keeps each key in one of several tables. */
  private record Spread(List<Driver> tables) implements Driver {
    @Override
    public void write(long key, byte[] value, Reply reply) {
      tableOf(key).write(key, value, reply);
    }

    @Override
    public void delete(long key, Reply reply) {
      tableOf(key).delete(key, reply);
    }

    @Override
    public void read(long key, Reply reply) {
      tableOf(key).read(key, reply);
    }

    @Override
    public void slice(long first, int count, Reply reply) {
      throw new UnsupportedOperationException("a narrow table has no slices");
    }

    private Driver tableOf(long key) {
      return tables.get(Math.floorMod(key, tables.size()));
    }
  }
}
