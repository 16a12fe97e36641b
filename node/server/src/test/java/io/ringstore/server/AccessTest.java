package io.ringstore.server;

import static io.ringstore.server.Requests.get;
import static io.ringstore.server.Requests.message;
import static io.ringstore.server.Requests.put;
import static io.ringstore.server.Requests.simpleTable;
import static io.ringstore.server.SecureCluster.token;
import static io.ringstore.server.TestCluster.await;
import static io.ringstore.v1.Consistency.ALL;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.grpc.Channel;
import io.grpc.Status;
import io.grpc.stub.StreamObserver;
import io.ringstore.client.AccessClient;
import io.ringstore.client.Credentials;
import io.ringstore.client.RingstoreClient;
import io.ringstore.client.RingstoreException;
import io.ringstore.server.tls.CompanyCa;
import io.ringstore.server.tls.Secrets;
import io.ringstore.v1.AccessServiceGrpc;
import io.ringstore.v1.AlterRoleRequest;
import io.ringstore.v1.BatchMutateRequest;
import io.ringstore.v1.BatchMutateResponse;
import io.ringstore.v1.Call;
import io.ringstore.v1.CreateTableRequest;
import io.ringstore.v1.CreateTokenRequest;
import io.ringstore.v1.DataServiceGrpc;
import io.ringstore.v1.DropKeyspaceRequest;
import io.ringstore.v1.DropRoleRequest;
import io.ringstore.v1.DropTableRequest;
import io.ringstore.v1.GetCallerRequest;
import io.ringstore.v1.Keyspace;
import io.ringstore.v1.ListKeyspacesRequest;
import io.ringstore.v1.ListTablesRequest;
import io.ringstore.v1.MutateRequest;
import io.ringstore.v1.PipelineRequest;
import io.ringstore.v1.PipelineResponse;
import io.ringstore.v1.Reason;
import io.ringstore.v1.Result;
import io.ringstore.v1.RevokeTokenRequest;
import io.ringstore.v1.SchemaServiceGrpc;
import io.ringstore.v1.Table;
import io.ringstore.v1.ThrottlePlansRequest;
import io.ringstore.v1.TopologyServiceGrpc;
import io.ringstore.v1.TruncateTableRequest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.assertj.core.api.AbstractThrowableAssert;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Roles and tokens in a cluster of two, as its users meet them. */
class AccessTest {
  @TempDir static Path dir;
  private static SecureCluster cluster;
  private static RingstoreClient admin;

  @BeforeAll
  static void start() throws Exception {
    cluster = new SecureCluster(dir);
    cluster.add("node1");
    cluster.add("node2");
    admin = cluster.found();
    admin.schema().createKeyspace(Requests.keyspace("shop", 2));
    admin.schema().createTable(simpleTable("shop.orders"));
    admin.schema().createTable(simpleTable("shop.wages"));
  }

  /** Whatever the tests did, with every token that they made or mistyped. */
  @AfterAll
  static void noTokenIsInAnyLogOrDataFile() throws IOException {
    cluster.close();
    assertThat(cluster.log).isNotEmpty().noneMatch(Secrets::holdsToken);
    try (Stream<Path> files = Files.walk(dir)) {
      List<Path> holders = new ArrayList<>();
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        if (Secrets.holdsToken(Files.readString(file, ISO_8859_1))) {
          holders.add(file);
        }
      }
      assertThat(holders).containsExactly(dir.resolve("admin.token"));
    }
  }

  @Test
  void eachEntryOfABatchIsCheckedAlone() throws IOException {
    var data =
        DataServiceGrpc.newBlockingStub(
            cluster.channel(null, token(admin, "batch", "WRITE shop.orders", "READ shop.wages")));
    BatchMutateResponse written =
        data.batchMutate(
            BatchMutateRequest.newBuilder()
                .addRequests(put("shop.wages", 1, "a", ALL))
                .addRequests(put("shop.orders", 1, "a", ALL))
                .build());

    assertThat(written.getResults(0).getFailure().getMessage())
        .isEqualTo("token batch lacks write on 'shop.wages'");
    assertThat(written.getResults(1).hasMutate()).isTrue();
    assertThat(data.get(get("shop.wages", 1, ALL)).hasRow()).isFalse();
    assertThat(admin.get(get("shop.orders", 1, ALL)).hasRow()).isTrue();
  }

  @Test
  void conditionsAndAddsNeedReadToo() throws IOException {
    admin
        .schema()
        .createTable(
            message(
                CreateTableRequest.class,
                "table { name: 'shop.stock' linearizable: true partition_key { name: 'k' type: 'int' } columns { name: 'n' type: 'int' } }"));
    RingstoreClient writer = cluster.client(token(admin, "writer", "WRITE shop"));
    String key = "table: 'shop.stock' partition_key { int_value: 1 } ";
    String cell = "columns { key: 'n' value { int_value: 1 } }";
    MutateRequest add = message(MutateRequest.class, key + "operations { add {" + cell + "} }");
    MutateRequest test =
        message(
            MutateRequest.class,
            key + "conditions { exists: true } operations { put {" + cell + "} }");

    writer.mutate(test.toBuilder().clearConditions().build());
    refused(Reason.PERMISSION_DENIED, () -> writer.mutate(add));
    refused(Reason.PERMISSION_DENIED, () -> writer.mutate(test));
    refused(Reason.PERMISSION_DENIED, () -> writer.get(get("shop.stock", 1, ALL)));

    admin
        .access()
        .alterRole(
            message(
                AlterRoleRequest.class,
                "name: 'writer' add_grants { permission: READ scope: 'shop.stock' }"));
    assertThat(writer.mutate(add).getSums(0).getColumnsOrThrow("n").getIntValue()).isEqualTo(2);
    assertThat(writer.mutate(test).getApplied()).isTrue();
  }

  @Test
  void aGrantOutlivesATruncationButNotADrop() throws IOException {
    admin.schema().createKeyspace(Requests.keyspace("tmp", 2));
    admin.schema().createTable(simpleTable("tmp.t"));
    RingstoreClient owner = cluster.client(token(admin, "owner", "ADMIN tmp.t", "READ tmp"));
    owner.schema().truncateTable(message(TruncateTableRequest.class, "name: 'tmp.t'"));
    owner.mutate(put("tmp.t", 1, "a", ALL));
    refused(Reason.PERMISSION_DENIED, () -> owner.schema().createTable(simpleTable("tmp.u")));

    owner.schema().dropTable(message(DropTableRequest.class, "name: 'tmp.t'"));
    admin.schema().createTable(simpleTable("tmp.t"));
    refused(Reason.PERMISSION_DENIED, () -> owner.mutate(put("tmp.t", 1, "a", ALL)));
    assertThat(owner.get(get("tmp.t", 1, ALL)).hasRow()).isFalse();

    admin.schema().dropTable(message(DropTableRequest.class, "name: 'tmp.t'"));
    admin.schema().dropKeyspace(message(DropKeyspaceRequest.class, "name: 'tmp'"));
    assertThat(owner.access().getCaller(GetCallerRequest.getDefaultInstance()).getGrantsList())
        .isEmpty();
  }

  @Test
  void listsAndErrorsShowOnlyWhatTheTokenHasAGrantOn() throws IOException {
    String secret = token(admin, "narrow", "READ shop.orders");
    RingstoreClient narrow = cluster.client(secret);

    assertThat(
            narrow
                .schema()
                .listTables(message(ListTablesRequest.class, "keyspace: 'shop'"))
                .getTablesList())
        .map(Table::getName)
        .containsExactly("shop.orders");
    assertThat(
            narrow
                .schema()
                .listKeyspaces(ListKeyspacesRequest.getDefaultInstance())
                .getKeyspacesList())
        .map(Keyspace::getName)
        .containsExactly("shop");
    for (String table : List.of("shop.wages", "shop.missing", "shop", "*", "")) {
      refused(Reason.PERMISSION_DENIED, () -> narrow.get(get(table, 1, ALL)));
    }
    refused(
        Reason.PERMISSION_DENIED,
        () -> narrow.schema().listTables(message(ListTablesRequest.class, "keyspace: 'missing'")));

    Node node = cluster.nodes.get(1);
    assertThat(Arrays.asList(null, "", secret, Secrets.newToken()))
        .noneMatch(each -> SecureCluster.mayObserve(node, each));
    assertThat(List.of(cluster.adminToken, token(admin, "watcher", "MONITOR *")))
        .allMatch(each -> SecureCluster.mayObserve(node, each));
  }

  @Test
  void revocationReachesAnOpenPipeline() throws Exception {
    String secret = token(admin, "leaked", "READ shop");
    RingstoreClient client = cluster.client(secret);
    client.get(get("shop.orders", 1, ALL));
    List<Result> results = new CopyOnWriteArrayList<>();
    CompletableFuture<Status> ended = new CompletableFuture<>();
    StreamObserver<PipelineRequest> pipeline =
        DataServiceGrpc.newStub(cluster.channel(null, secret))
            .pipeline(
                new StreamObserver<>() {
                  @Override
                  public void onNext(PipelineResponse frame) {
                    results.addAll(frame.getResultsList());
                  }

                  @Override
                  public void onError(Throwable error) {
                    ended.complete(Status.fromThrowable(error));
                  }

                  @Override
                  public void onCompleted() {
                    ended.complete(Status.OK);
                  }
                });
    PipelineRequest read =
        PipelineRequest.newBuilder()
            .addCalls(Call.newBuilder().setGet(get("shop.orders", 1, ALL)))
            .build();
    pipeline.onNext(read);
    await("the first result", () -> results.size() == 1);

    cluster
        .client(cluster.nodes.get(1), Credentials.of(cluster.ca(), cluster.adminToken))
        .access()
        .revokeToken(message(RevokeTokenRequest.class, "name: 'leaked'"));
    pipeline.onNext(read);

    assertThat(ended.get(1, TimeUnit.MINUTES).getCode()).isEqualTo(Status.Code.UNAUTHENTICATED);
    assertThat(results)
        .map(result -> result.getFailure().getReason())
        .containsExactly(Reason.REASON_UNSPECIFIED, Reason.UNAUTHENTICATED);
    refused(Reason.UNAUTHENTICATED, () -> client.get(get("shop.orders", 1, ALL)));
    client.close();
  }

  /** The calls all pass the gate at once, and then wait behind the first. */
  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void changesThatWaitEndWithTheRightToThem(boolean revoked) throws IOException {
    String name = "leaver_" + revoked;
    Channel channel = cluster.channel(null, token(admin, name, "ADMIN *"));
    var access = AccessServiceGrpc.newFutureStub(channel);
    AccessServiceGrpc.newBlockingStub(channel).getCaller(GetCallerRequest.getDefaultInstance());

    Future<?> end =
        revoked
            ? access.revokeToken(RevokeTokenRequest.newBuilder().setName(name).build())
            : access.alterRole(
                message(
                    AlterRoleRequest.class,
                    "name: '" + name + "' remove_grants { permission: ADMIN scope: '*' }"));
    List<Future<?>> queued =
        List.of(
            access.createToken(
                message(CreateTokenRequest.class, "name: 'back_door' roles: 'admin'")),
            SchemaServiceGrpc.newFutureStub(channel).createTable(simpleTable("shop.late")),
            TopologyServiceGrpc.newFutureStub(channel)
                .throttlePlans(message(ThrottlePlansRequest.class, "bytes_per_second: 0")));

    assertThat(end).succeedsWithin(Duration.ofMinutes(1));
    assertThat(queued)
        .allSatisfy(
            change ->
                assertThatThrownBy(change::get)
                    .hasMessageContaining(revoked ? "UNAUTHENTICATED" : "PERMISSION_DENIED"));
  }

  @Test
  void changesThatMakeNoSenseAreRefused() {
    AccessClient access = admin.access();
    refused(Reason.UNKNOWN_TABLE, () -> token(admin, "r", "READ shop.missing"));
    refused(Reason.INVALID_REQUEST, () -> token(admin, "r", "ADMIN "));
    refused(Reason.INVALID_REQUEST, () -> token(admin, "r", "MONITOR shop"));
    refused(Reason.INVALID_REQUEST, () -> token(admin, "a b"));
    refused(Reason.ALREADY_EXISTS, () -> token(admin, "admin"));
    refused(
        Reason.UNKNOWN_ROLE,
        () -> access.createToken(message(CreateTokenRequest.class, "name: 't' roles: 'none'")));
    refused(
        Reason.CONFLICT, () -> access.dropRole(message(DropRoleRequest.class, "name: 'admin'")));
    refused(
        Reason.UNKNOWN_TOKEN_NAME,
        () -> access.revokeToken(message(RevokeTokenRequest.class, "name: 'none'")));
    refused(
        Reason.INVALID_REQUEST,
        () ->
            access.revokeToken(
                RevokeTokenRequest.newBuilder().setName(cluster.adminToken).build()));
    refused(
        Reason.CONFLICT,
        () -> access.revokeToken(message(RevokeTokenRequest.class, "name: 'admin'")));
    refused(
        Reason.CONFLICT,
        () ->
            access.alterRole(
                message(
                    AlterRoleRequest.class,
                    "name: 'admin' remove_grants { permission: ADMIN scope: '*' }")));
  }

  @Test
  void adminActionsAreAuditedWhateverTheirOutcome() throws IOException {
    RingstoreClient intern = cluster.client(token(admin, "intern", "READ shop"));
    intern.get(get("shop.orders", 1, ALL));
    refused(
        Reason.PERMISSION_DENIED,
        () -> intern.schema().dropTable(message(DropTableRequest.class, "name: 'shop.orders'")));

    assertThat(cluster.log)
        .anyMatch(
            line ->
                line.matches(
                    ".*\"who\":\"admin\".*/CreateToken\",\"request\":\"name: ..intern.*\"outcome\":\"done\"}"));
    assertThat(cluster.log.stream().filter(line -> line.contains("\"who\":\"intern\"")).distinct())
        .singleElement()
        .asString()
        .contains(
            "\"from\":\"127.0.0.1:",
            "SchemaService/DropTable",
            "shop.orders",
            "\"outcome\":\"refused\",\"reason\":\"PERMISSION_DENIED\"");
  }

  @Test
  void secureAndInsecureNeverMixAndSayWhy() throws Exception {
    String join = "join=" + cluster.nodes.get(0).address();
    assertThat(refusal(cluster.addPlain("plain", join))).contains("takes only TLS");

    Node open = cluster.addPlain("open");
    assertThat(refusal(cluster.add("secure", "join=" + open.address())))
        .contains("does not speak TLS");
    RingstoreClient careful =
        cluster.client(open, Credentials.of(cluster.ca(), cluster.adminToken));
    refused(Reason.UNAUTHENTICATED, () -> careful.get(get("shop.orders", 1, ALL)))
        .hasMessageContaining("does not speak TLS");
    careful.close();
    RingstoreClient careless = cluster.client(cluster.nodes.get(0), Credentials.NONE);
    refused(Reason.UNAUTHENTICATED, () -> careless.get(get("shop.orders", 1, ALL)))
        .hasMessageContaining("takes only TLS");
    careless.close();

    CompanyCa other = new CompanyCa("Other");
    other.install(other.issue(SecureCluster.PEER_NAME), cluster.files("foreign"));
    assertThat(refusal(cluster.add("foreign", join))).contains("its certificate is not trusted");
  }

  private static String refusal(Node node) {
    return node.stopped().orTimeout(1, TimeUnit.MINUTES).join().orElseThrow();
  }

  @CanIgnoreReturnValue
  static AbstractThrowableAssert<?, ?> refused(Reason reason, ThrowingCallable call) {
    return assertThatThrownBy(call)
        .isInstanceOfSatisfying(
            RingstoreException.class,
            error -> assertThat(error.reason()).as(error.getMessage()).isEqualTo(reason));
  }
}
