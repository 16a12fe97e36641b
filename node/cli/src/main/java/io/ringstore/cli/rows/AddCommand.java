package io.ringstore.cli.rows;

import io.ringstore.cli.shell.GlobalOptions;
import io.ringstore.cli.shell.Terminal;
import io.ringstore.cli.shell.UsageException;
import io.ringstore.cli.shell.Writes;
import io.ringstore.client.RingstoreClient;
import io.ringstore.v1.Add;
import io.ringstore.v1.Operation;
import io.ringstore.v1.Value;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code ringstore add}. */
@Command(
    name = "add",
    description = {
      "Add to numbers in a row of a linearizable table, and show the sums.",
      "Give every key column, and an amount for int, bigint or decimal columns. A cell with no"
          + " value counts as 0. Exits 3 if a condition does not hold."
    },
    footer = {
      "  ringstore add bank.accounts id=a balance=1",
      "  ringstore add bank.accounts id=a balance=-4 --if 'balance>=4' --request-id order-17"
    })
public final class AddCommand implements Callable<Integer>, Writes {
  private final GlobalOptions options;

  @Mixin private final RowArguments arguments = new RowArguments();
  @Mixin private final TtlOption ttl = new TtlOption();
  @Mixin private final WriteOptions write;

  AddCommand(GlobalOptions options, Terminal terminal) {
    this.options = options;
    this.write = new WriteOptions(options, terminal);
  }

  @Override
  public Integer call() {
    try (RingstoreClient client = options.connect()) {
      NamedValues values = arguments.resolve(client);
      List<Value> partitionKey = values.takePartitionKey();
      Add.Builder add =
          Add.newBuilder()
              .addAllClusteringKey(values.takeClusteringKey())
              .putAllColumns(values.takeRest());
      if (add.getColumnsCount() == 0) {
        throw new UsageException("there is nothing to add; give COLUMN=AMOUNT after the key");
      }
      ttl.ifGiven(add::setTtlSeconds);
      Operation.Builder op = Operation.newBuilder().setAdd(add);
      return write.send(client, values.table(), partitionKey, op, null);
    }
  }
}
