package io.ringstore.cli.rows;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.ringstore.cli.fixture.Cli;
import io.ringstore.cli.fixture.EmbeddedCluster;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RowCommandsTest {
  private static EmbeddedCluster cluster;
  private static Cli cli;

  @BeforeAll
  static void start(@TempDir Path dir) throws Exception {
    cluster = EmbeddedCluster.start(dir, 3, "vnodes=16");
    cli = cluster.cli();
    cli.ok("keyspace create k");
    cli.ok(
        "table create k.flat --partition-key id:text --column n:int --column note:text"
            + " --column tags:set<text> --column sizes:map<text,int>");
    cli.ok(
        "table create k.wide --partition-key p:text --clustering-key day:int:desc"
            + " --clustering-key seq:int --column v:text");
    cli.ok(
        "table create k.bank --partition-key id:text --clustering-key sub:int --column n:int"
            + " --column owner:text --linearizable --home-dc dc1");
    fill("read");
  }

  @AfterAll
  static void stop() throws Exception {
    cluster.close();
  }

  /** Six rows, whose v is their day and seq: 31 32 21 22 11 12 in clustering order. */
  private static void fill(String partition) {
    for (String v : List.of("11", "12", "21", "22", "31", "32")) {
      cli.ok("put k.wide v=" + v, "p=" + partition, "day=" + v.charAt(0), "seq=" + v.charAt(1));
    }
  }

  private static String query(String partition, String options) {
    return String.join(" ", cli.ok("query k.wide --json " + options, "p=" + partition).column("v"));
  }

  private static String cells(String id, String columns) {
    return cli.ok("get k.flat --json id=" + id + " --columns " + columns).out().strip();
  }

  @Test
  void anUnmetConditionExitsThreeAndShowsTheRow() {
    String row = " k.bank id=unmet sub=1 ";
    assertThat(cli.run("put --json --if-exists" + row).failed(3, "no such row").lines())
        .containsExactly("{\"applied\":false,\"current\":null}");
    assertThat(cli.ok("put --json --if-not-exists" + row + "n=4").lines())
        .containsExactly("{\"applied\":true}");

    assertThat(cli.run("put --if-not-exists" + row + "n=5").failed(3, "--if-not-exists").out())
        .containsPattern("unmet +1 +4 +null");
    assertThat(cli.run("delete --json --if n>0 --if n>4" + row).failed(3, "--if n>4 ").lines())
        .containsExactly(
            "{\"applied\":false,\"current\":{\"id\":\"unmet\",\"sub\":1,\"n\":4,\"owner\":null}}");

    cli.ok("put" + row + "owner=a=b --if n=4 --if n!=5 --if n<5 --if n<=4 --if n>3 --if n>=4");
    for (String unmet : List.of("n=5", "n!=4", "n<4", "n<=3", "n>=5", "n=null", "owner=null")) {
      cli.run("put" + row + "--if " + unmet).failed(3, unmet);
    }
    cli.run("put" + row + "--if-null owner").failed(3, "--if-null owner");
    cli.ok("delete" + row + "--columns owner --if owner=a=b --if-not-null n");
    cli.ok("delete" + row + "--if-null owner --if-exists");
    cli.run("get" + row).failed(3, "No such row");
  }

  @Test
  void anAddShowsItsSumAndAppliesOnceForAnId() {
    String add = "add k.bank id=sum sub=1 ";
    assertThat(cli.ok(add + "n=5 --ttl 1h").out()).containsPattern("n\\s+5");
    assertThat(cli.ok("get k.bank id=sum sub=1 --times --json").json().get("ttl(n)").asInt())
        .isBetween(3000, 3600);
    for (int i = 0; i < 2; i++) {
      assertThat(cli.ok(add + "n=-4 --if n>=4 --request-id r1 --json").lines())
          .containsExactly("{\"applied\":true,\"sums\":{\"n\":1}}");
    }
    cli.run(add + "n=-4 --if n>=4").failed(3, "n>=4");
    cli.run(add + "n=9 --request-id r1").failed(2, "This attempt");
    cli.run(add + "n=2147483647").failed(1, "not applied");
    assertThat(cli.ok("add --help").out()).doesNotContain("--timestamp");
    assertThat(cli.ok("get k.bank id=sum sub=1 --json").column("n")).containsExactly("1");
  }

  @Test
  void aLinearizableTableIsShownAsOneAndTakesAnImport() {
    JsonNode described = cli.ok("table describe k.bank --json").json();
    assertThat(described.get("linearizable").asBoolean()).isTrue();
    assertThat(described.get("home_dc").asText()).isEqualTo("dc1");
    assertThat(cli.ok("table describe k.bank").out()).contains("linearizable in dc1");
    assertThat(cli.ok("table list").out()).containsPattern("k.bank .* linearizable in dc1");
    cli.run("table create k.x --partition-key p:int --home-dc dc1").failed(2, "--linearizable");

    StringBuilder file = new StringBuilder("id,sub,n\n");
    IntStream.range(0, 60).forEach(i -> file.append("in%d,%d,%d\n".formatted(i % 2, i % 3, i)));
    cli.withInput(file.toString()).ok("import k.bank -");
    assertThat(cli.ok("query k.bank id=in0 --json").column("n")).containsExactly("54", "58", "56");
    assertThat(cli.ok("status --json").json().at("/nodes/0/notes").isNumber()).isTrue();
  }

  @Test
  void everyTypeComesBackAsItWasPut() {
    cli.ok(
        "table create k.types --partition-key t:text --partition-key i:int --column b:blob"
            + " --column f:boolean --column l:bigint --column d:double --column m:decimal"
            + " --column ts:timestamp --column day:date --column u:uuid");
    cli.ok(
        "put k.types i=-1 b=0x00ff f=true l=9007199254740993 d=9.5 m=12.50 day=2027-01-04"
            + " ts=2027-01-04T11:00:00+01:00 u=123e4567-e89b-42d3-a456-426614174000",
        "t=é=1 東");
    assertThat(cli.ok("--json get k.types i=-1", "t=é=1 東").lines())
        .containsExactly(
            "{\"t\":\"é=1 東\",\"i\":-1,\"b\":\"0x00ff\",\"f\":true,\"l\":9007199254740993,"
                + "\"d\":9.5,\"m\":12.50,\"ts\":\"2027-01-04T10:00:00Z\",\"day\":\"2027-01-04\","
                + "\"u\":\"123e4567-e89b-42d3-a456-426614174000\"}");
  }

  @Test
  void leftOutEmptyAndNullAreThreeThings() {
    cli.ok("put k.flat id=nulls n=1 note=null");
    assertThat(cells("nulls", "n,note")).isEqualTo("{\"n\":1,\"note\":\"null\"}");
    cli.ok("put k.flat id=nulls note=");
    assertThat(cells("nulls", "n,note")).isEqualTo("{\"n\":1,\"note\":\"\"}");
    cli.run("put k.flat id=nulls n=").failed(2, "n has no value", "n=null");
    cli.ok("put k.flat id=nulls --null note");
    assertThat(cells("nulls", "note,n")).isEqualTo("{\"note\":null,\"n\":1}");
    cli.ok("delete k.flat id=nulls --columns n");
    assertThat(cells("nulls", "id,n")).isEqualTo("{\"id\":\"nulls\",\"n\":null}");
    cli.ok("delete k.flat id=nulls");
    assertThat(cli.run("get k.flat id=nulls --json").failed(3, "No such row").out()).isEmpty();
  }

  @Test
  void elementsAreAddedAndRemoved() {
    cli.ok("put k.flat id=sets tags=[\"a\",\"b\"] sizes={\"s\":1,\"m\":2}");
    cli.ok(
        "put k.flat id=sets --add tags=c --add tags=[\"d\",\"e\"] --remove tags=a"
            + " --add sizes={\"l\":3} --remove sizes=s");
    assertThat(cells("sets", "tags,sizes"))
        .isEqualTo("{\"tags\":[\"b\",\"c\",\"d\",\"e\"],\"sizes\":{\"l\":3,\"m\":2}}");
  }

  @Test
  void timestampsOrderWritesAndTimesShowThem() {
    cli.ok("put k.flat id=times n=2 --timestamp 2000");
    cli.ok("put k.flat id=times n=1 --timestamp 1000");
    cli.ok("delete k.flat id=times --timestamp 1500");
    JsonNode put = cli.ok("put k.flat id=times note=x --ttl 2h --json").json();

    JsonNode row = cli.ok("get k.flat id=times --times --json").json();
    assertThat(row.get("n").asInt()).isEqualTo(2);
    assertThat(row.get("writetime(n)").asLong()).isEqualTo(2000);
    assertThat(row.get("ttl(n)").isNull()).isTrue();
    assertThat(row.get("writetime(note)")).isEqualTo(put.get("write_time"));
    assertThat(row.get("ttl(note)").asLong()).isBetween(3600L, 7201L);
    assertThat(row.get("writetime(tags)").isNull()).isTrue();
  }

  @Test
  void aTableEscapesControlCharacters() {
    cli.ok("put k.flat id=escape", "note=a\033[31m\nb");
    assertThat(cli.ok("get k.flat id=escape --columns id,note,n").lines())
        .containsExactly("id      note            n", "escape  a\\u001b[31m\\nb  null");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ''                                  | 31 32 21 22 11 12
          --reverse                           | 12 11 22 21 32 31
          --limit 3 --consistency all         | 31 32 21
          --from day=2                        | 31 32 21 22
          --after day=2                       | 31 32
          --to day=2                          | 11 12
          --through day=2 --reverse --limit 3 | 12 11 22
          --from day=2 --to day=3             | 21 22
          day=2                               | 21 22
          day=2 --from seq=2                  | 22
          day=2 seq=1                         | 21
          day=9                               | ''
          """)
  void boundsAreOfValuesWhateverTheOrder(String options, String expected) {
    assertThat(query("read", options)).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          day=2 seq=1             | 31 32 22 11 12
          day=2                   | 31 32 11 12
          day=2 --after seq=1     | 31 32 21 11 12
          --from day=1 --to day=3 | 31 32
          day=2 seq=1 --columns v | 31 32 null 22 11 12
          ''                      | ''
          """)
  void deleteRemovesWhatItNames(String options, String left) {
    String partition = "delete " + options;
    fill(partition);
    cli.ok("delete k.wide " + options, "p=" + partition);
    assertThat(query(partition, "")).isEqualTo(left);
  }

  @Test
  void aQueryReadsEveryPage() {
    List<String> numbers = IntStream.range(0, 2500).mapToObj(Integer::toString).toList();
    String csv = "p,day,seq\nlong,1," + String.join("\nlong,1,", numbers);
    cli.withInput(csv).ok("import k.wide - --format csv");
    assertThat(cli.ok("query k.wide p=long --json").column("seq")).isEqualTo(numbers);
    assertThat(cli.ok("query k.wide p=long --limit 1200").lines()).hasSize(1 + 1200);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          put k.none id=a                                   | k.none
          put k.flat n=1                                    | id=VALUE is missing
          put k.flat id=a n=one                             | column n
          put k.flat id=a nn=1                              | it has id, n, note
          put k.flat id=a n=1 n=2                           | twice
          put k.flat id=a n                                 | COLUMN=VALUE
          put k.flat id=a n=1 --null n                      | --null
          put k.flat id=a --add n=1                         | not a set or a map
          get k.wide p=read day=1                           | seq=VALUE is missing
          get k.flat id=a --columns nn                      | nn
          query k.wide p=read v=11                          | not a key column
          query k.wide p=read --from day=1 --after day=1    | not both
          put k.flat id=a --if-not-exists                   | linearizable
          add k.flat id=a n=1                               | linearizable
          put k.flat id=a --request-id 7                    | --linearizable
          put k.bank id=a sub=1 --if n                      | in quotes
          put k.bank id=a sub=1 --if n>=x                   | column n
          put k.bank id=a sub=1 --if-exists --if-not-exists | not both
          put k.bank id=a sub=1 --timestamp 1               | timestamp
          add k.bank id=a sub=1                             | nothing to add
          delete k.bank id=a --if-exists                    | every key column
          delete k.bank id=a --to sub=2 --if-exists         | no bounds
          delete k.wide p=read v=11                         | not a key column
          delete k.wide p=read seq=1                        | without day
          delete k.wide p=read --from seq=1                 | without day
          delete k.wide p=read --to v=1                     | next clustering column is day
          delete k.wide p=read day=1 --to day=2             | next clustering column is seq
          delete k.wide p=read --columns v                  | day=VALUE is missing
          delete k.wide p=read day=1 --columns v --to seq=2 | no bounds
          """)
  void badInputIsExplainedAndChangesNothing(String command, String advice) {
    cli.run(command).failed(2, advice);
    assertThat(query("read", "")).isEqualTo("31 32 21 22 11 12");
    cli.run("get k.flat id=a").failed(3, "No such row");
  }
}
