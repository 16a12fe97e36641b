package io.ringstore.server;

import static io.ringstore.server.AccessTest.refused;
import static io.ringstore.server.Requests.message;
import static io.ringstore.server.TestCluster.await;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ringstore.client.RingstoreClient;
import io.ringstore.cluster.member.Membership;
import io.ringstore.server.config.ConfigException;
import io.ringstore.server.config.NodeConfig;
import io.ringstore.server.tls.CompanyCa;
import io.ringstore.server.tls.CompanyCa.Issued;
import io.ringstore.server.tls.Secrets;
import io.ringstore.v1.AccessServiceGrpc;
import io.ringstore.v1.GetCallerRequest;
import io.ringstore.v1.InitClusterRequest;
import io.ringstore.v1.Reason;
import io.ringstore.v1.RevokeTokenRequest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A secure node and its files, from its first start on. */
class SecureNodeTest {
  private static final GetCallerRequest WHO = GetCallerRequest.getDefaultInstance();

  @TempDir Path dir;

  @ParameterizedTest
  @ValueSource(strings = {"listen=0.0.0.0:0", "listen=[::]:0", "http_listen=192.0.2.1:0"})
  void anOpenNodeMayNotListenBeyondLoopbackUnasked(String address) {
    List<String> settings = List.of("name=n", "advertise=db1.example", address);
    assertThatThrownBy(NodeConfig.load(null, Map.of(), settings)::requireGuarded)
        .isInstanceOf(ConfigException.class)
        .hasMessageContainingAll("ringstore tls init", "insecure: true");
    NodeConfig.load(null, Map.of("RINGSTORE_INSECURE", "true"), settings).requireGuarded();
  }

  @Test
  void aStartChecksThatBeforeItTouchesAnything() {
    NodeConfig config =
        NodeConfig.load(
            null,
            Map.of(),
            List.of(
                "name=n",
                "listen=127.0.0.1:0",
                "http_listen=192.0.2.1:0",
                "data_dir=" + dir.resolve("data")));
    assertThatThrownBy(() -> Node.start(config).close())
        .hasMessageStartingWith("http_listen is 192.0.2.1:0");
    assertThat(dir).isEmptyDirectory();
  }

  @Test
  void halfOfTheSettingsAreRefused() {
    assertThatThrownBy(() -> NodeConfig.load(null, Map.of(), List.of("name=n", "tls_cert=a")))
        .hasMessageEndingWith("also set tls_key and tls_ca");
    assertThatThrownBy(
            () ->
                NodeConfig.load(
                    null,
                    Map.of(),
                    List.of("name=n", "tls_cert=a", "tls_key=b", "tls_ca=c", "insecure=true")))
        .hasMessageContaining("keep one of the two");
  }

  @Test
  void theFirstTokenFoundsCanBeRevokedAndIsRescued() throws Exception {
    try (SecureCluster cluster = new SecureCluster(dir)) {
      Node node = cluster.add("node1");
      try (RingstoreClient early = cluster.client(Secrets.newToken())) {
        refused(
            Reason.NOT_INITIALIZED,
            () -> early.admin().initCluster(InitClusterRequest.getDefaultInstance()));
      }
      assertThat(node.member()).isEmpty();
      RingstoreClient first = cluster.found();
      RingstoreClient second = cluster.client(SecureCluster.token(first, "second", "ADMIN *"));
      second.access().revokeToken(message(RevokeTokenRequest.class, "name: 'admin'"));
      refused(Reason.UNAUTHENTICATED, () -> first.access().getCaller(WHO));

      Path hashFile = cluster.files("node1").resolve("admin.sha256");
      Secrets.writeToken(dir.resolve("rescue"), dir.resolve("rescue.sha256"));
      String rescue = Files.readString(dir.resolve("rescue")).strip();
      Files.copy(dir.resolve("rescue.sha256"), hashFile, REPLACE_EXISTING);
      await("the rescue token", () -> SecureCluster.mayObserve(node, rescue));
      String third = SecureCluster.token(cluster.client(rescue), "third", "ADMIN *");
      Files.writeString(hashFile, "");
      await("the rescue token to end", () -> !SecureCluster.mayObserve(node, rescue));
      assertThat(cluster.client(third).access().getCaller(WHO).getName()).isEqualTo("third");

      node.close();
      assertThatThrownBy(() -> cluster.addPlain("node1"))
          .hasMessageContaining("belongs to a secure cluster");
    }
  }

  @Test
  void filesReloadAndAHalfWrittenSetKeepsTheOldOne() throws Exception {
    try (SecureCluster cluster = new SecureCluster(dir)) {
      Node node = cluster.add("node1");
      RingstoreClient before = cluster.found();
      CompanyCa next = new CompanyCa("Next");
      Issued renewed = next.issue(SecureCluster.PEER_NAME);
      Path files = cluster.files("node1");

      Files.writeString(files.resolve("node.pem"), CompanyCa.pem((Object[]) renewed.chain()));
      await(
          "the warning",
          () -> cluster.log.stream().anyMatch(line -> line.contains("not the key of")));
      assertThat(cluster.client(cluster.adminToken).access().getCaller(WHO).getName())
          .isEqualTo("admin");

      next.install(renewed, files);
      await(
          "the reload",
          () -> cluster.log.stream().anyMatch(line -> line.contains("Reloaded the TLS files")));
      refused(
              Reason.UNAUTHENTICATED,
              () -> cluster.client(cluster.adminToken).access().getCaller(WHO))
          .hasMessageContaining("not trusted");
      assertThat(before.access().getCaller(WHO).getName()).isEqualTo("admin");

      // Each of the two must both show and trust the new authority's certificates.
      next.install(next.issue(SecureCluster.PEER_NAME), cluster.files("node2"));
      Node joiner = cluster.add("node2", "join=" + node.address());
      await(
          "the new node to be linked",
          () -> joiner.member().isPresent() && node.member().orElseThrow().membership().isAlive(2));
    }
  }

  @Test
  void aNodeWhoseAuthorityIsRemovedIsCutOffAndARevocationNamesIt() throws Exception {
    try (SecureCluster cluster = new SecureCluster(dir)) {
      CompanyCa old = new CompanyCa("Old");
      for (String name : List.of("node1", "node2", "node3")) {
        CompanyCa issuer = name.equals("node3") ? old : cluster.company;
        issuer.install(issuer.issue(SecureCluster.PEER_NAME), cluster.files(name));
        Files.copy(dir.resolve("admin.sha256"), cluster.files(name).resolve("admin.sha256"));
        Files.writeString(
            cluster.files(name).resolve("ca.pem"), CompanyCa.pem(cluster.company.root, old.root));
        cluster.add(name);
      }
      RingstoreClient admin = cluster.found();
      SecureCluster.token(admin, "early");
      SecureCluster.token(admin, "late");
      assertThat(revoke(cluster, "early")).isEmpty();

      for (String name : List.of("node1", "node2")) {
        Files.copy(cluster.ca(), cluster.files(name).resolve("ca.pem"), REPLACE_EXISTING);
      }

      List<Membership> views =
          cluster.nodes.stream().map(node -> node.member().orElseThrow().membership()).toList();
      Membership outcast = views.get(2);
      for (Membership view : views.subList(0, 2)) {
        await(
            "the links to end",
            () -> !view.isAlive(outcast.self()) && !outcast.isAlive(view.self()));
      }
      assertThat(revoke(cluster, "late")).containsExactly("node3");
    }
  }

  private static List<String> revoke(SecureCluster cluster, String name) throws IOException {
    return AccessServiceGrpc.newBlockingStub(cluster.channel(null, cluster.adminToken))
        .revokeToken(RevokeTokenRequest.newBuilder().setName(name).build())
        .getUnconfirmedNodesList();
  }
}
