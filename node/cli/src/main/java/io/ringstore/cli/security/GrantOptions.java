package io.ringstore.cli.security;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Ascii;
import io.ringstore.cli.shell.JsonObject;
import io.ringstore.cli.shell.UsageException;
import io.ringstore.cluster.metadata.AccessTransition;
import io.ringstore.v1.Grant;
import io.ringstore.v1.Permission;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine.Option;

/** Grants, as they are typed and printed. */
final class GrantOptions {
  @Option(
      names = "--read",
      paramLabel = "SCOPE",
      split = ",",
      description = "Get, query and scan. A scope is a keyspace, a table, or '*' for the cluster.")
  private List<String> read = new ArrayList<>();

  @Option(
      names = "--write",
      paramLabel = "SCOPE",
      split = ",",
      description = "Put and delete. Conditions and adds need --read too.")
  private List<String> write = new ArrayList<>();

  @Option(
      names = "--admin",
      paramLabel = "SCOPE",
      split = ",",
      description = "Read, write, and change the scope itself.")
  private List<String> admin = new ArrayList<>();

  @Option(names = "--monitor", description = "See the cluster's status, metrics and schema.")
  private boolean monitor;

  List<Grant> grants() {
    return Stream.of(
            of(Permission.READ, read),
            of(Permission.WRITE, write),
            of(Permission.ADMIN, admin),
            of(Permission.MONITOR, monitor ? List.of(AccessTransition.CLUSTER) : List.of()))
        .flatMap(List::stream)
        .distinct()
        .toList();
  }

  List<Grant> atLeastOne() {
    if (grants().isEmpty()) {
      throw new UsageException("give --read, --write, --admin or --monitor");
    }
    return grants();
  }

  static String text(List<Grant> grants) {
    return grants.isEmpty()
        ? "no grants"
        : grants.stream()
            .map(grant -> word(grant) + " on " + grant.getScope())
            .collect(joining(", "));
  }

  static JsonObject json(String name, List<Grant> grants) {
    return new JsonObject()
        .put("name", name)
        .put(
            "grants",
            grants.stream()
                .map(
                    grant ->
                        new JsonObject()
                            .put("permission", word(grant))
                            .put("scope", grant.getScope()))
                .toList());
  }

  private static List<Grant> of(Permission permission, List<String> scopes) {
    return scopes.stream()
        .map(scope -> Grant.newBuilder().setPermission(permission).setScope(scope).build())
        .toList();
  }

  private static String word(Grant grant) {
    return Ascii.toLowerCase(grant.getPermission().name());
  }
}
