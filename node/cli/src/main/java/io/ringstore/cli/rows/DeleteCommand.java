package io.ringstore.cli.rows;

import io.ringstore.cli.shell.GlobalOptions;
import io.ringstore.cli.shell.Terminal;
import io.ringstore.cli.shell.UsageException;
import io.ringstore.cli.shell.Writes;
import io.ringstore.client.RingstoreClient;
import io.ringstore.v1.Operation;
import io.ringstore.v1.Value;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code ringstore delete}. */
@Command(
    name = "delete",
    description = {
      "Delete cells, a row, a range of rows or a partition.",
      "The whole key names a row; the first clustering columns, all rows that start with them; the"
          + " partition key alone, the whole partition. Conditions need a linearizable table and a whole key; if one does not hold, it shows the row and exits 3."
    },
    footer = {
      "  ringstore delete shop.orders customer=ann placed=2027-01-04T10:00:00Z",
      "  ringstore delete shop.orders customer=ann placed=2027-01-04T10:00:00Z --columns note",
      "  ringstore delete shop.orders customer=ann --to placed=2027-01-01T00:00:00Z",
      "  ringstore delete bank.accounts id=a --if balance=0"
    })
public final class DeleteCommand implements Callable<Integer>, Writes {
  private final GlobalOptions options;

  @Mixin private final RowArguments arguments = new RowArguments();
  @Mixin private final RangeOptions bounds = new RangeOptions();

  @Option(
      names = {"--columns", "--column"},
      paramLabel = "COLUMN",
      split = ",",
      description = "Delete only these cells of one row.")
  private @Nullable List<String> columns;

  @Mixin private final TimestampOption timestamp = new TimestampOption();
  @Mixin private final WriteOptions write;

  DeleteCommand(GlobalOptions options, Terminal terminal) {
    this.options = options;
    this.write = new WriteOptions(options, terminal);
  }

  @Override
  public Integer call() {
    if (columns != null && bounds.given()) {
      throw new UsageException("--columns deletes cells of one row, so it takes no bounds");
    }
    try (RingstoreClient client = options.connect()) {
      NamedValues values = arguments.resolve(client);
      List<Value> partitionKey = values.takePartitionKey();
      Operation.Builder delete = Operation.newBuilder();
      if (columns != null) {
        delete
            .getDeleteCellsBuilder()
            .addAllClusteringKey(values.takeClusteringKey())
            .addAllColumns(columns);
      } else if (bounds.given()) {
        delete.setDeleteRange(bounds.range(values.table(), values.takeClusteringRun(0)));
      } else {
        delete.getDeleteBuilder().addAllClusteringKey(values.takeClusteringRun(0));
      }
      values.requireOnlyKey();
      return write.send(client, values.table(), partitionKey, delete, timestamp.micros());
    }
  }
}
