package io.ringstore.cli.rows;

import io.ringstore.client.RingstoreClient;
import io.ringstore.v1.GetTableRequest;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Parameters;

/** The table and the COLUMN=VALUE arguments that every row command starts with. */
final class RowArguments {
  @Parameters(index = "0", paramLabel = "TABLE", description = "The table, as KEYSPACE.TABLE.")
  private String table = "";

  @Parameters(
      index = "1..*",
      paramLabel = "COLUMN=VALUE",
      description =
          "Text as it is; numbers; true or false; dates and times in ISO 8601; blobs as 0x and hex;"
              + " sets and maps as JSON.")
  private List<String> values = new ArrayList<>();

  String table() {
    return table;
  }

  /** Asks the cluster for the table's definition, and types the values by it. */
  NamedValues resolve(RingstoreClient client) {
    GetTableRequest request = GetTableRequest.newBuilder().setName(table).build();
    return new NamedValues(client.schema().getTable(request), values);
  }
}
