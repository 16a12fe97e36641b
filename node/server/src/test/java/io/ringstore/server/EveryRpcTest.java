package io.ringstore.server;

import static io.ringstore.server.SecureCluster.token;
import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import io.grpc.Channel;
import io.grpc.Status;
import io.ringstore.client.RingstoreClient;
import io.ringstore.server.Rpc.Ending;
import io.ringstore.server.tls.CompanyCa;
import io.ringstore.server.tls.Secrets;
import io.ringstore.v1.Reason;
import io.ringstore.v1.RevokeTokenRequest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Walks every RPC that a secure node has, and shows whom each refuses. */
class EveryRpcTest {
  private static final String ROW = "table: 'shop.orders' partition_key { int_value: 1 }";
  private static final String PUT =
      ROW + " operations { put { columns { key: 'v' value { text_value: 'x' } } } }";
  private static final String TABLE = "name: 'shop.orders'";

  /** Requests that would work, were they allowed. Any other RPC gets an empty one. */
  private static final Map<String, String> REQUESTS =
      Map.ofEntries(
          entry("Mutate", PUT),
          entry("Get", ROW),
          entry("Query", ROW),
          entry("Locate", ROW),
          entry("Scan", "table: 'shop.orders'"),
          entry("BatchMutate", "requests {" + PUT + "}"),
          entry("BatchGet", "requests {" + ROW + "}"),
          entry(
              "Pipeline",
              "calls { mutate {"
                  + PUT
                  + "} } calls { get {"
                  + ROW
                  + "} } calls { query {"
                  + ROW
                  + "} } calls { scan { table: 'shop.orders' } }"),
          entry(
              "CreateTable", "table { name: 'shop.new' partition_key { name: 'k' type: 'int' } }"),
          entry("GetTable", TABLE),
          entry("AlterTable", TABLE + " default_ttl_seconds: 1"),
          entry("TruncateTable", TABLE),
          entry("DropTable", TABLE),
          entry("DropKeyspace", "name: 'shop'"),
          entry("Repair", "scope: 'shop'"),
          entry("AdminService.Check", "scope: 'shop'"),
          entry("ServerReflectionInfo", "list_services: ''"));

  /** Any valid token may call these, which show it nothing of what it has no grant on. */
  private static final Set<String> FOR_ANY_TOKEN =
      Set.of(
          "GetCluster",
          "ListKeyspaces",
          "ListTables",
          "GetCaller",
          "Health.Check",
          "Watch",
          "ServerReflectionInfo");

  private static final Set<String> WITH_ENTRIES = Set.of("BatchMutate", "BatchGet", "Pipeline");

  private static final Set<String> FOR_READ_AND_WRITE =
      Set.of(
          "Mutate",
          "Get",
          "Query",
          "Scan",
          "BatchMutate",
          "BatchGet",
          "Pipeline",
          "GetTable",
          "Locate",
          "GetStatus",
          "GetPlan");

  @TempDir static Path dir;
  private static SecureCluster cluster;
  private static RingstoreClient admin;
  private static List<Rpc> all;

  @BeforeAll
  static void start() throws Exception {
    cluster = new SecureCluster(dir);
    cluster.add("node1");
    admin = cluster.found();
    for (String keyspace : List.of("shop", "shop2")) {
      admin.schema().createKeyspace(Requests.keyspace(keyspace, 1));
      admin.schema().createTable(Requests.simpleTable(keyspace + ".orders"));
    }
    all = Rpc.allOf(cluster.channel(null, cluster.adminToken));
  }

  @AfterAll
  static void stop() throws IOException {
    cluster.close();
  }

  @Test
  void theWalkHasEveryRpcOfTheProtoFiles() throws IOException {
    List<String> declared = new ArrayList<>();
    try (Stream<Path> files = Files.walk(Path.of("../../proto/src/main/protobuf"))) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        Pattern.compile("(?m)^ *rpc (\\w+)")
            .matcher(Files.readString(file))
            .results()
            .forEach(rpc -> declared.add(rpc.group(1)));
      }
    }
    assertThat(all)
        .filteredOn(rpc -> rpc.toString().startsWith("ringstore."))
        .map(Rpc::name)
        .containsExactlyInAnyOrderElementsOf(declared)
        .hasSizeGreaterThan(40);
  }

  @Test
  void noCredentialOrAWrongOneOpensNothing() throws Exception {
    String revoked = token(admin, "revoked", "ADMIN *");
    admin.access().revokeToken(RevokeTokenRequest.newBuilder().setName("revoked").build());
    String hash = Files.readString(dir.resolve("admin.sha256")).strip();
    for (String token : Arrays.asList(null, "", Secrets.newToken(), revoked, hash)) {
      refused(cluster.channel(null, token), rpc -> true, Reason.UNAUTHENTICATED);
    }
  }

  @Test
  void aClientsCredentialOpensNoPeerCall() throws Exception {
    refused(cluster.channel(null, cluster.adminToken), Rpc::isPeers, Reason.UNAUTHENTICATED);
    for (String colleague : List.of("web.example", "*.db.example")) {
      Channel channel = cluster.channel(cluster.company.issue(colleague), cluster.adminToken);
      refused(channel, Rpc::isPeers, Reason.UNAUTHENTICATED);
    }
  }

  @Test
  void aNodesCertificateOpensPeerCallsAndNoOthers() throws Exception {
    Channel node = cluster.channel(cluster.company.issue(SecureCluster.PEER_NAME), null);
    refused(node, rpc -> !rpc.isPeers(), Reason.UNAUTHENTICATED);
    assertThat(call(Iterables.find(all, rpc -> rpc.name().equals("Identify")), node).responses())
        .contains("node1");
  }

  @Test
  void aCertificateFromAnotherAuthorityGetsNoConnection() throws Exception {
    // The same names as a node's, down to those of the issuers.
    Channel impostor =
        cluster.channel(new CompanyCa("Acme").issue(SecureCluster.PEER_NAME), cluster.adminToken);
    for (Rpc rpc : all) {
      Ending ending = call(rpc, impostor);
      assertThat(ending.status().getCode())
          .as(rpc + " " + ending)
          .isIn(Status.Code.UNAVAILABLE, Status.Code.UNKNOWN);
      assertThat(ending.responses()).as(rpc.toString()).isEmpty();
    }
  }

  @Test
  void anAdminOfAnotherKeyspaceCanNeitherTouchNorSeeThisOne() throws Exception {
    Channel neighbour = cluster.channel(null, token(admin, "neighbour", "ADMIN shop2"));
    refused(
        neighbour,
        rpc -> !rpc.isPeers() && !in(FOR_ANY_TOKEN, rpc) && !in(WITH_ENTRIES, rpc),
        Reason.PERMISSION_DENIED);
    for (Rpc rpc : all) {
      if (in(FOR_ANY_TOKEN, rpc)) {
        Ending ending = call(rpc, neighbour);
        assertThat(ending.status().isOk()).as(rpc + " " + ending).isTrue();
        assertThat(ending.responses()).as(rpc.toString()).doesNotContainPattern("shop\\b");
      } else if (in(WITH_ENTRIES, rpc)) {
        assertThat(
                call(rpc, neighbour)
                    .responses()
                    .lines()
                    .filter(line -> line.contains("reason: PERMISSION_DENIED")))
            .as(rpc.toString())
            .hasSize(rpc.name().equals("Pipeline") ? 4 : 1);
      }
    }
  }

  @Test
  void allButAdminOnTheWholeClusterOpensOnlyDataAndStatus() throws Exception {
    Channel user = cluster.channel(null, token(admin, "user", "READ *", "WRITE *", "MONITOR *"));
    refused(
        user,
        rpc -> !rpc.isPeers() && !in(FOR_ANY_TOKEN, rpc) && !in(FOR_READ_AND_WRITE, rpc),
        Reason.PERMISSION_DENIED);
    for (Rpc rpc : Iterables.filter(all, each -> in(FOR_READ_AND_WRITE, each))) {
      Ending ending = call(rpc, user);
      assertThat(ending.status().isOk()).as(rpc + " " + ending).isTrue();
      assertThat(ending.responses()).as(rpc.toString()).doesNotContain("failure");
    }
  }

  @Test
  void everyRpcHasARuleThatLetsSomeoneIn() throws Exception {
    Channel both =
        cluster.channel(cluster.company.issue(SecureCluster.PEER_NAME), cluster.adminToken);
    for (Rpc rpc : Iterables.filter(all, each -> !each.isPeers())) {
      assertThat(rpc.call(both, "").reason())
          .as(rpc.toString())
          .isNotIn(Reason.PERMISSION_DENIED, Reason.UNAUTHENTICATED);
    }
  }

  private static void refused(Channel channel, Predicate<Rpc> which, Reason reason)
      throws Exception {
    for (Rpc rpc : all.stream().filter(which).toList()) {
      Ending ending = call(rpc, channel);
      assertThat(ending.reason()).as(rpc.toString()).isEqualTo(reason);
      assertThat(ending.status().getCode().name()).as(rpc.toString()).isEqualTo(reason.name());
      assertThat(ending.responses()).as(rpc.toString()).isEmpty();
    }
  }

  private static Ending call(Rpc rpc, Channel channel) throws Exception {
    return rpc.call(
        channel, REQUESTS.getOrDefault(rpc.name(), REQUESTS.getOrDefault(qualified(rpc), "")));
  }

  private static boolean in(Set<String> names, Rpc rpc) {
    return names.contains(rpc.name()) || names.contains(qualified(rpc));
  }

  private static String qualified(Rpc rpc) {
    return rpc.descriptor().getService().getName() + "." + rpc.name();
  }
}
