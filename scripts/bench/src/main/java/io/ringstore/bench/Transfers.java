package io.ringstore.bench;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MappingIterator;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.protobuf.ByteString;
import io.ringstore.cli.load.Layout;
import io.ringstore.cli.load.Ledger;
import io.ringstore.cli.load.Tally;
import io.ringstore.cli.load.Workload;
import io.ringstore.cli.text.ValueText;
import io.ringstore.model.value.ScalarType;
import io.ringstore.v1.Value;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Times the real import and export commands, the start of their JVMs included. */
final class Transfers {
  private static final String KEYSPACE = "transfer";
  private static final String TABLE = Layout.NARROW.tableIn(KEYSPACE);

  private final Trial trial;
  private final Ledger ledger;
  private final Figures imported;

  private Transfers(Trial trial, Ledger ledger, Figures imported) {
    this.trial = trial;
    this.ledger = ledger;
    this.imported = imported;
  }

  /** Imports a CSV file, after the write row has warmed the nodes and given the rate to match. */
  static Transfers importRows(Trial trial) throws IOException, InterruptedException {
    Figures clientWrites = trial.measure(Workload.WRITE, false);
    Ledger ledger = new Ledger(0, trial.options.transferRows, Options.VALUE_BYTES);
    Path file = trial.workspace.file("rows.csv");
    try (Writer out = Files.newBufferedWriter(file)) {
      out.write("id,value\n");
      for (int row = 0; row < ledger.rows(); row++) {
        ByteString value = ByteString.copyFrom(ledger.writeElsewhere(row));
        out.write(row + "," + ValueText.format(Value.newBuilder().setBlobValue(value).build()));
        out.write('\n');
      }
    }
    trial.store.open(KEYSPACE, Layout.NARROW);
    Figures figures = time(trial, trial.workspace.file("stdout"), "import", TABLE, file);
    Files.delete(file);
    Tally check = Scans.run(trial.store, KEYSPACE, ledger, Duration.ZERO);
    if (check.failed() > 0) {
      throw new IOException("could not read the imported rows: " + check.lastError());
    }
    return new Transfers(trial, ledger, figures.against(clientWrites));
  }

  Figures measureImport() {
    return imported;
  }

  /** Exports the imported table as JSON Lines, against the client's scan of that same table. */
  Figures measureExport() throws IOException, InterruptedException {
    Figures clientScan = trial.measureScan(KEYSPACE, ledger);
    Path file = trial.workspace.file("rows.jsonl");
    List<Figures> runs = new ArrayList<>();
    for (int i = 0; i < trial.options.repeats; i++) {
      runs.add(time(trial, file, "export", TABLE));
      check(file);
      Files.delete(file);
    }
    return Figures.median(runs).against(clientScan);
  }

  private void check(Path exported) throws IOException {
    TableCheck check = new TableCheck(ledger);
    try (MappingIterator<JsonNode> rows =
        new ObjectMapper().readerFor(JsonNode.class).readValues(exported.toFile())) {
      while (rows.hasNextValue()) {
        JsonNode row = rows.nextValue();
        Value value = ValueText.parse(ScalarType.BLOB, row.required("value").asText());
        check.add(row.required("id").asLong(), value.getBlobValue().asReadOnlyByteBuffer());
      }
    }
    check.requireComplete();
  }

  private static Figures time(Trial trial, Path output, Object... arguments)
      throws IOException, InterruptedException {
    Options options = trial.options;
    String host = RingstoreStore.addresses(options).get(0);
    Stream<Object> program = Stream.of(RingstoreStore.command(options), "--host", host);
    Duration cpuBefore = trial.nodes.cpu();
    Duration took =
        trial.workspace.runInto(output, Stream.concat(program, Stream.of(arguments)).toArray());
    trial.note(arguments[0] + " of " + options.transferRows + " rows, " + took.toMillis() + " ms");
    double cpuMicros = trial.nodes.cpu().minus(cpuBefore).toNanos() / 1e3;
    return Figures.of(
        options.transferRows * 1e9 / took.toNanos(), cpuMicros / options.transferRows);
  }
}
