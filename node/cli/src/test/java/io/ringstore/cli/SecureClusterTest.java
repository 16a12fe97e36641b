package io.ringstore.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringstore.cli.fixture.Cli;
import io.ringstore.cli.fixture.ProcessCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The commands of a secure cluster, from its files to a revoked token. */
class SecureClusterTest {
  @TempDir Path dir;

  @Test
  void tlsFilesAreTheirOwnersAloneAndNeverOverwritten() throws IOException {
    Cli cli = Cli.withoutCluster();
    Path tls = dir.resolve("tls");
    cli.run("tls init db1.example db2=db2.example:7400 --dir", tls).failed(2, "give no port");
    cli.run("tls init ../db1 --dir", tls).failed(2, "cannot name a node");
    assertThat(tls).doesNotExist();

    cli.ok("tls init db1.example db2=*.db.example,10.0.0.2,::1 --dir", tls);
    String key = Files.readString(tls.resolve("db2/node.key"));
    cli.run("tls init db3 --dir", tls).failed(2, "never overwritten");
    cli.run("tls add db2 --dir", tls).failed(2, "tls renew");
    cli.run("tls renew db3 --dir", tls).failed(2, "tls add");
    cli.ok("tls renew db2 --days 3 --dir", tls);
    cli.ok("access rescue", tls.resolve("rescue"));
    cli.run("access rescue", tls.resolve("rescue")).failed(2, "never overwritten");

    assertThat(Files.readString(tls.resolve("db2/node.key"))).isNotEqualTo(key);
    List<String> contents = new ArrayList<>();
    try (Stream<Path> all = Files.walk(tls)) {
      for (Path path : all.toList()) {
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(path)))
            .endsWith("------");
        contents.add(Files.isDirectory(path) ? "" : Files.readString(path));
      }
    }
    assertThat(contents).contains(key);
  }

  @Test
  void aTokenIsNeverSentWithoutTls() {
    Cli.of("127.0.0.1:1")
        .withVariable("RINGSTORE_TOKEN", "rst_x")
        .run("status")
        .failed(2, "only sent over TLS");
  }

  @Test
  void aLocalClusterIsSecureFromUpToDestroy() throws IOException {
    Path home = dir.resolve("cluster");
    try (ProcessCluster cluster = ProcessCluster.up(home, "--nodes 1 --secure --set vnodes=8")) {
      cluster.cli().run("status").failed(4, "takes only TLS", "--ca");
      Cli trusting =
          cluster.cli().withVariable("RINGSTORE_CA", home.resolve("tls/ca.pem").toString());
      trusting.withVariable("RINGSTORE_TOKEN", "wrong").run("status").failed(4, "token is unknown");
      Cli admin =
          trusting.withVariable("RINGSTORE_TOKEN_FILE", home.resolve("tls/admin.token").toString());
      admin.ok("keyspace create shop --rf 1");
      admin.ok("access role create web --read shop --monitor");
      Path file = dir.resolve("web1.token");
      admin.run("access token create web1 --role nobody --out", file).failed(2, "no role");
      admin.ok("access token create web1 --role web --out", file);
      assertThat(admin.ok("access token list --json").column("name"))
          .containsExactly("admin", "web1");

      Cli web = trusting.withVariable("RINGSTORE_TOKEN", Files.readString(file));
      assertThat(web.ok("access whoami").out())
          .isEqualTo("Token web1 has monitor on *, read on shop.\n");
      web.ok("status");
      web.run("keyspace drop shop --yes").failed(4, "lacks admin on 'shop'");
      admin.ok("access token revoke web1 --yes");
      web.run("status").failed(4, "revoked");
    }
    assertThat(home).doesNotExist();
  }
}
