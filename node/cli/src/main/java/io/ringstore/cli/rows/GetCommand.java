package io.ringstore.cli.rows;

import io.ringstore.cli.shell.ExitStatus;
import io.ringstore.cli.shell.GlobalOptions;
import io.ringstore.cli.shell.Terminal;
import io.ringstore.client.RingstoreClient;
import io.ringstore.v1.GetRequest;
import io.ringstore.v1.GetResponse;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code ringstore get}. */
@Command(
    name = "get",
    description = {"Read one row.", "Give every key column. Exits 3 if there is no such row."},
    footer = "  ringstore get shop.orders customer=ann placed=2027-01-04T10:00:00Z --json")
public final class GetCommand implements Callable<Integer> {
  private final GlobalOptions options;
  private final Terminal terminal;

  @Mixin private final RowArguments arguments = new RowArguments();
  @Mixin private final ProjectionOptions shown = new ProjectionOptions();

  GetCommand(GlobalOptions options, Terminal terminal) {
    this.options = options;
    this.terminal = terminal;
  }

  @Override
  public Integer call() {
    GetResponse response;
    try (RingstoreClient client = options.connect()) {
      NamedValues key = arguments.resolve(client);
      GetRequest request =
          GetRequest.newBuilder()
              .setTable(arguments.table())
              .addAllPartitionKey(key.takePartitionKey())
              .addAllClusteringKey(key.takeClusteringKey())
              .setConsistency(options.consistency())
              .setProjection(shown.projection())
              .build();
      key.requireOnlyKey();
      response = client.get(request);
    }
    if (!response.hasRow()) {
      terminal.note("No such row in " + arguments.table() + ".");
      return ExitStatus.NO_SUCH_ROW;
    }
    new RowPrinter(terminal.out(), options.json())
        .print(response.getColumnsList(), List.of(response.getRow()));
    return ExitStatus.DONE;
  }
}
