package io.ringstore.cli.rows;

import io.ringstore.cli.shell.GlobalOptions;
import io.ringstore.cli.shell.JsonObject;
import io.ringstore.client.RingstoreClient;
import io.ringstore.v1.LocateRequest;
import io.ringstore.v1.LocateResponse;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code ringstore locate}. */
@Command(
    name = "locate",
    description = {
      "Name the token and the replicas of a partition.",
      "Give the partition key. The partition need not have any rows."
    },
    footer = "  ringstore locate shop.orders customer=ann")
public final class LocateCommand implements Runnable {
  private final GlobalOptions options;

  @Mixin private final RowArguments arguments = new RowArguments();

  LocateCommand(GlobalOptions options) {
    this.options = options;
  }

  @Override
  public void run() {
    try (RingstoreClient client = options.connect()) {
      NamedValues key = arguments.resolve(client);
      LocateRequest request =
          LocateRequest.newBuilder()
              .setTable(arguments.table())
              .addAllPartitionKey(key.takePartitionKey())
              .build();
      key.takeClusteringRun(0); // A row's whole key names its partition just as well.
      key.requireOnlyKey();
      LocateResponse place = client.admin().locate(request);
      // The token is a string because many JSON readers round 64-bit numbers.
      options.report(
          "Token "
              + place.getToken()
              + " is on "
              + String.join(", ", place.getReplicasList())
              + ".",
          new JsonObject()
              .put("token", Long.toString(place.getToken()))
              .put("replicas", place.getReplicasList()));
    }
  }
}
