package io.ringstore.cli.rows;

import io.ringstore.cli.shell.GlobalOptions;
import io.ringstore.cli.shell.JsonObject;
import io.ringstore.cli.shell.Terminal;
import io.ringstore.client.RingstoreClient;
import io.ringstore.v1.MutateRequest;
import io.ringstore.v1.Operation;
import io.ringstore.v1.Value;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** What puts and deletes share: the option that dates a write, and sending it. */
final class WriteOptions {
  private final GlobalOptions options;
  private final Terminal terminal;

  @Option(
      names = "--timestamp",
      paramLabel = "MICROS",
      description = "Order the write as if made at this past time, in microseconds since 1970.")
  private @Nullable Long timestampMicros;

  WriteOptions(GlobalOptions options, Terminal terminal) {
    this.options = options;
    this.terminal = terminal;
  }

  /** Returns once the write is acknowledged. Only {@code --json} prints anything. */
  void send(RingstoreClient client, String table, List<Value> partitionKey, Operation.Builder op) {
    MutateRequest.Builder request =
        MutateRequest.newBuilder()
            .setTable(table)
            .addAllPartitionKey(partitionKey)
            .addOperations(op)
            .setConsistency(options.consistency());
    if (timestampMicros != null) {
      request.setTimestampMicros(timestampMicros);
    }
    long stamp = client.mutate(request.build()).getStampMicros();
    if (options.json()) {
      long written = timestampMicros == null ? stamp : timestampMicros;
      terminal.out().println(new JsonObject().put("applied", true).put("write_time", written));
    }
  }
}
