package io.ringstore.cli.rows;

import io.ringstore.cli.shell.ExitStatus;
import io.ringstore.cli.shell.GlobalOptions;
import io.ringstore.cli.shell.Terminal;
import io.ringstore.cli.shell.UsageException;
import io.ringstore.client.RingstoreClient;
import io.ringstore.client.RingstoreException;
import io.ringstore.v1.MutateRequest;
import io.ringstore.v1.MutateResponse;
import io.ringstore.v1.Operation;
import io.ringstore.v1.Table;
import io.ringstore.v1.Value;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** What puts, adds and deletes share: the options that guard and name one, and sending it. */
final class WriteOptions {
  private final GlobalOptions options;
  private final Terminal terminal;

  @Mixin private final ConditionOptions conditions = new ConditionOptions();

  @Option(
      names = "--request-id",
      paramLabel = "ID",
      description =
          "In a linearizable table: apply the write once, however often it is run with this id.")
  private @Nullable String requestId;

  WriteOptions(GlobalOptions options, Terminal terminal) {
    this.options = options;
    this.terminal = terminal;
  }

  /** Sends the write, prints the answer, and returns the exit status. */
  int send(
      RingstoreClient client,
      Table table,
      List<Value> partitionKey,
      Operation.Builder op,
      @Nullable Long timestampMicros) {
    MutateRequest.Builder request =
        MutateRequest.newBuilder()
            .setTable(table.getName())
            .addAllPartitionKey(partitionKey)
            .addOperations(op)
            .setConsistency(options.consistency())
            .setRequestId(requestId(table));
    if (timestampMicros != null) {
      request.setTimestampMicros(timestampMicros);
    }
    List<ConditionOptions.Given> given = conditions.parse(table);
    for (ConditionOptions.Given each : given) {
      request.addConditions(each.condition().addAllClusteringKey(rowOf(table, op)));
    }
    WriteReport report = new WriteReport(terminal, options.json());
    MutateResponse response;
    try {
      response = client.mutate(request.build());
    } catch (RingstoreException failed) {
      if (!table.getLinearizable()) {
        throw failed;
      }
      return report.failed(failed, requestId != null);
    }
    if (response.hasUnmet()) {
      report.unmet(given.get(response.getUnmet().getCondition()).option(), response.getUnmet());
      return ExitStatus.CONDITION_NOT_MET;
    }
    if (table.getLinearizable()) {
      report.decided(response.getSumsList());
    } else {
      report.written(timestampMicros == null ? response.getStampMicros() : timestampMicros);
    }
    return ExitStatus.DONE;
  }

  private String requestId(Table table) {
    if (requestId == null) {
      return "";
    } else if (requestId.isEmpty()) {
      throw new UsageException("--request-id cannot be empty");
    } else if (!table.getLinearizable()) {
      throw new UsageException(
          "%s is an ordinary table, which ignores --request-id; create a table with --linearizable"
              .formatted(table.getName()));
    }
    return requestId;
  }

  private static List<Value> rowOf(Table table, Operation.Builder op) {
    List<Value> key =
        switch (op.getKindCase()) {
          case PUT -> op.getPut().getClusteringKeyList();
          case ADD -> op.getAdd().getClusteringKeyList();
          case DELETE -> op.getDelete().getClusteringKeyList();
          case DELETE_CELLS -> op.getDeleteCells().getClusteringKeyList();
          case DELETE_RANGE, KIND_NOT_SET -> List.of();
        };
    if (key.size() < table.getClusteringKeyCount()) {
      throw new UsageException("a condition tests one row; give every key column, and no bounds");
    }
    return key;
  }
}
