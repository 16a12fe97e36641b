package io.ringstore.cli.schema;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringstore.cli.fixture.Cli;
import io.ringstore.cli.fixture.EmbeddedCluster;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SchemaCommandsTest {
  private static EmbeddedCluster cluster;
  private static Cli cli;

  @BeforeAll
  static void start(@TempDir Path dir) throws Exception {
    cluster = EmbeddedCluster.start(dir, 1);
    cli = cluster.cli();
    cli.ok("keyspace create k --rf 1");
  }

  @AfterAll
  static void stop() throws Exception {
    cluster.close();
  }

  @Test
  void keyspacesAreCreatedListedAndDroppedWhenEmpty() {
    assertThat(cli.ok("keyspace create shop --rf dc1=1 --json").lines())
        .containsExactly(
            "{\"name\":\"shop\",\"replication\":{\"dc1\":1},\"partitioner\":\"murmur3\"}");
    cli.run("keyspace create shop --rf 1").failed(2, "shop", "not applied");
    cli.ok("keyspace create shop --rf 1 --if-not-exists");
    assertThat(cli.ok("keyspace list").out()).containsPattern("shop +dc1=1 +murmur3");

    cli.ok("table create shop.t --partition-key id:int");
    assertThat(cli.ok("table list shop --json").column("name")).containsExactly("shop.t");
    cli.run("keyspace drop shop --yes").failed(1, "shop", "not applied");
    cli.ok("--yes table drop shop.t");
    cli.ok("keyspace --yes drop shop");
    assertThat(cli.ok("keyspace list --json").column("name")).containsExactly("k");
    cli.run("keyspace drop shop --yes").failed(2, "shop");
    cli.ok("keyspace drop shop --yes --if-exists");
  }

  @Test
  void describeShowsWhatCreateWasTold() {
    String create =
        "table create k.events --partition-key a:text --partition-key b:int --clustering-key"
            + " at:timestamp:desc --clustering-key n:int --column m:map<text,int> --default-ttl 30d";
    cli.ok(create);
    assertThat(cli.ok("table describe k.events").out())
        .isEqualTo(
            """
            Table k.events, default TTL 30d
            Column  Type           Role
            a       text           partition key
            b       int            partition key
            at      timestamp      clustering key, descending
            n       int            clustering key, ascending
            m       map<text,int>
            """);
    assertThat(cli.ok("table describe k.events --json").json().findValuesAsText("order"))
        .containsExactly("desc", "asc");
    assertThat(cli.ok("table list").out()).contains("a:text b:int", "at:timestamp:desc n:int");
    cli.run(create).failed(2, "k.events");
    cli.ok(create + " --if-not-exists");
    cli.run("table create k.bad --partition-key id:varchar").failed(2, "varchar");
    cli.run("table describe k.bad").failed(2, "k.bad");
  }

  @Test
  void alterAsksOnlyBeforeItDropsAColumn() {
    cli.ok("table create k.altered --partition-key id:int --column old:text");
    cli.ok("put k.altered id=1 old=x");
    cli.ok("table alter k.altered --add-column fresh:int");
    cli.run("table alter k.altered --drop-column old").failed(2, "old", "--yes");
    assertThat(cli.ok("get k.altered id=1 --json").lines())
        .containsExactly("{\"id\":1,\"old\":\"x\",\"fresh\":null}");

    String alter = "table alter k.altered --drop-column old --default-ttl 1h --yes --json";
    assertThat(cli.ok(alter).json().get("default_ttl_seconds").asLong()).isEqualTo(3600);
    assertThat(cli.ok("get k.altered id=1 --json").lines())
        .containsExactly("{\"id\":1,\"fresh\":null}");
  }

  @Test
  void onlyAYesTypedAtATerminalTruncates() {
    cli.ok("table create k.asked --partition-key id:int");
    cli.ok("put k.asked id=1");
    cli.withInput("y\n").run("table truncate k.asked").failed(2, "--yes");
    cli.typing("\n").run("table truncate k.asked").failed(1, "[y/N]", "cancelled");
    cli.typing("").run("table drop k.asked").failed(1, "cancelled");
    cli.ok("get k.asked id=1");

    cli.typing("y\n").ok("table truncate k.asked");
    cli.run("get k.asked id=1").failed(3, "No such row");
  }
}
