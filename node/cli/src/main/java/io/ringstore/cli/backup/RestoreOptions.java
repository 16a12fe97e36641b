package io.ringstore.cli.backup;

import com.google.common.collect.Iterables;
import io.ringstore.cli.schema.Factors;
import io.ringstore.cli.shell.UsageException;
import io.ringstore.cluster.metadata.Definitions;
import io.ringstore.cluster.metadata.RestoreTransition;
import io.ringstore.model.failure.Failures;
import io.ringstore.model.failure.Refusal;
import io.ringstore.model.metadata.Metadata;
import io.ringstore.model.schema.TableSchema;
import io.ringstore.v1.BackupManifest;
import io.ringstore.v1.BackupManifest.Entry;
import io.ringstore.v1.BeginRestoreRequest;
import io.ringstore.v1.Cluster;
import io.ringstore.v1.CreateKeyspaceRequest;
import io.ringstore.v1.Keyspace;
import io.ringstore.v1.Table;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How a backup's keyspaces and tables are to differ in the cluster that they go to. */
final class RestoreOptions {
  @Option(
      names = "--as",
      paramLabel = "KEYSPACE.TABLE",
      description = "With --table: restore it under this name, beside the live one.")
  private @Nullable String as;

  @Option(
      names = "--rf",
      paramLabel = "N|DC=N",
      split = ",",
      description = "The replication of keyspaces that must be created. Default: the backup's.")
  private List<String> factors = new ArrayList<>();

  @Option(
      names = "--home-dc",
      paramLabel = "DC",
      description = "The home of those linearizable tables that have one. Default: the backup's.")
  private @Nullable String homeDc;

  /** The tables in a scope, of which there must be something in the backup. */
  List<Entry> choose(BackupManifest manifest, String scope) {
    if (as != null && !scope.contains(".")) {
      throw new UsageException("--as needs --table, to say which table gets the name");
    }
    List<Entry> chosen =
        manifest.getTablesList().stream()
            .filter(entry -> isIn(scope, entry.getTable().getName()))
            .toList();
    if (chosen.isEmpty() && !scope.isEmpty() && keyspacesIn(manifest, scope).isEmpty()) {
      throw new UsageException(
          "the backup does not hold " + scope + "; `ringstore backup verify` lists its tables");
    }
    return chosen;
  }

  /** What to ask of {@code cluster}, as it is now. It names every table that would be replaced. */
  BeginRestoreRequest request(BackupManifest manifest, String scope, Cluster cluster) {
    Metadata live = Metadata.of(cluster);
    Map<String, Keyspace> keyspaces = keyspacesIn(manifest, scope);
    BeginRestoreRequest.Builder request = BeginRestoreRequest.newBuilder();
    for (Entry entry : choose(manifest, scope)) {
      Table.Builder table = entry.getTable().toBuilder();
      Keyspace from =
          Iterables.getOnlyElement(
              keyspacesIn(manifest, TableSchema.keyspaceOf(table.getName())).values());
      if (as != null) {
        table.setName(as);
      }
      if (homeDc != null && !table.getHomeDc().isEmpty()) {
        table.setHomeDc(homeDc);
      }
      request.addTables(RestoreTransition.definition(table.build()));
      String keyspace = TableSchema.keyspaceOf(table.getName());
      keyspaces.put(keyspace, from.toBuilder().setName(keyspace).build());
      if (live.findTable(table.getName()) != null) {
        request.addReplace(table.getName());
      }
    }
    Map<String, Keyspace> after = new HashMap<>();
    for (Keyspace keyspace : keyspaces.values()) {
      CreateKeyspaceRequest creation = creation(keyspace);
      request.addKeyspaces(creation);
      Keyspace existing = live.findKeyspace(keyspace.getName());
      after.put(keyspace.getName(), existing != null ? existing : fit(creation, live));
    }
    request.getTablesList().forEach(table -> requireHome(table, after));
    return request.build();
  }

  private CreateKeyspaceRequest creation(Keyspace keyspace) {
    CreateKeyspaceRequest.Builder request =
        CreateKeyspaceRequest.newBuilder().setKeyspace(keyspace);
    if (!factors.isEmpty()) {
      Factors asked = Factors.parse(factors);
      request.setReplicationFactor(asked.everywhere());
      request.getKeyspaceBuilder().clearReplication().putAllReplication(asked.byDc());
    }
    return request.build();
  }

  /** The cluster would refuse it too, but could not name the way out. */
  private static Keyspace fit(CreateKeyspaceRequest creation, Metadata live) {
    Map<String, Integer> nodes = live.layout().nodesByDc();
    try {
      return Definitions.keyspace(
          creation.getKeyspace(), creation.getReplicationFactor(), nodes.keySet(), nodes);
    } catch (Refusal refusal) {
      throw new UsageException(
          "keyspace %s does not fit this cluster: %s; give another replication with --rf, or create the keyspace first"
              .formatted(creation.getKeyspace().getName(), refusal.getMessage()));
    }
  }

  private static void requireHome(Table table, Map<String, Keyspace> keyspaces) {
    Keyspace keyspace =
        Objects.requireNonNull(keyspaces.get(TableSchema.keyspaceOf(table.getName())));
    if (!table.getHomeDc().isEmpty() && !keyspace.containsReplication(table.getHomeDc())) {
      throw new UsageException(
          "%s has its home in data centre %s, where its keyspace has no replicas; give another with --home-dc"
              .formatted(table.getName(), Failures.quote(table.getHomeDc())));
    }
  }

  private static Map<String, Keyspace> keyspacesIn(BackupManifest manifest, String scope) {
    Map<String, Keyspace> found = new TreeMap<>();
    manifest.getKeyspacesList().stream()
        .filter(keyspace -> isIn(scope, keyspace.getName()))
        .forEach(keyspace -> found.put(keyspace.getName(), keyspace));
    return found;
  }

  private static boolean isIn(String scope, String name) {
    return scope.isEmpty() || name.equals(scope) || name.startsWith(scope + ".");
  }
}
