package io.ringstore.cli.transfer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.ringstore.cli.Main;
import io.ringstore.cli.fixture.Cli;
import io.ringstore.cli.fixture.EmbeddedCluster;
import io.ringstore.cli.fixture.Run;
import io.ringstore.cli.shell.Terminal;
import io.ringstore.model.schema.ColumnSchema;
import io.ringstore.model.schema.TableSchema;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The two commands against a real node. */
class TransferCommandsTest {
  @TempDir static Path dir;
  private static EmbeddedCluster cluster;
  private static Cli cli;

  @BeforeAll
  static void start() throws Exception {
    cluster = EmbeddedCluster.start(dir, 1);
    cli = cluster.cli();
    cli.ok("keyspace create k --rf 1");
  }

  @AfterAll
  static void stop() throws Exception {
    cluster.close();
  }

  private static void create(String table) {
    cli.ok("table create --partition-key id:int --column v:text", table);
  }

  private static String rows(int count, int keys) {
    return IntStream.range(0, count)
        .mapToObj(i -> i % keys + "," + i + "\n")
        .collect(joining("", "id,v\n", ""));
  }

  private static Run export(String table, OutputStream out) {
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    Terminal terminal =
        new Terminal(InputStream.nullInputStream(), out, err, cli.environment(), "");
    return new Run(Main.run(terminal, "export", table), "", err.toString(UTF_8));
  }

  @Test
  void everyTypeSurvivesBothFormats() throws IOException {
    List<String> columns = RandomRows.everyType();
    for (String table : List.of("k.first", "k.jsonl", "k.csv")) {
      cli.ok("table create " + table + " --partition-key " + String.join(" --column ", columns));
    }
    TableSchema table = Tables.of(columns);
    RandomRows random = new RandomRows(7);
    Path file = dir.resolve("rows");
    try (OutputStream out = Files.newOutputStream(file)) {
      List<String> names = table.columns().stream().map(ColumnSchema::name).toList();
      RowWriter.open(out, Format.JSONL, names, true, false)
          .write(IntStream.range(0, 200).mapToObj(i -> random.row(table)).toList());
    }
    assertThat(cli.ok("import k.first", file).out()).isEqualTo("Wrote 200 rows to k.first.\n");
    List<String> stored = cli.ok("export k.first").lines();
    assertThat(stored).hasSizeGreaterThan(50);

    for (String format : List.of("jsonl", "csv")) {
      cli.withInput(cli.ok("export k.first --format", format).out()).ok("import k." + format, "-");
      assertThat(cli.ok("export k." + format).lines()).containsExactlyElementsOf(stored);
    }
  }

  @Test
  void theLastOfDuplicateKeysWins() {
    create("k.duplicates");
    cli.withInput(rows(6000, 3) + "2,a\n2,b\n").ok("import k.duplicates -");
    assertThat(cli.ok("export k.duplicates --format csv").lines())
        .containsExactlyInAnyOrder("id,v", "0,5997", "1,5998", "2,b");
  }

  @Test
  void aDryRunWritesNothingAndAStoppedImportCanBeRepeated() {
    create("k.again");
    Cli withBadRows = cli.withInput("id,v\n1,a\nx,b\n3,c\ny,d\n");
    withBadRows.run("import k.again - --dry-run").failed(2, "line 3, column id", "line 5");
    assertThat(cli.ok("export k.again").out()).isEmpty();

    Run stopped = withBadRows.run("import k.again - --json").failed(2, "line 3");
    assertThat(stopped.out()).contains("\"written\":1,", "\"stopped_at_line\":3");
    assertThat(cli.ok("export k.again").column("v")).containsExactly("a");

    cli.withInput("id,v\n1,\n2,b\n3,c\n").ok("import k.again - --skip-nulls");
    assertThat(cli.ok("export k.again").column("v")).containsExactlyInAnyOrder("a", "b", "c");
  }

  @Test
  void anExportThatCannotWriteFailsAndAClosedPipeIsQuiet() {
    create("k.pipe");
    cli.withInput(rows(3, 3)).ok("import k.pipe -");
    export("k.pipe", failingWith("No space left on device")).failed(1, "incomplete", "No space");
    assertThat(export("k.pipe", failingWith("Broken pipe"))).isEqualTo(new Run(141, "", ""));
  }

  @Test
  void anExportWhoseReadFailsEndsOnAWholeRowAndSaysSo() {
    create("k.cut");
    String wide = "x".repeat(100_000);
    cli.withInput(rows(50, 50).replace("\n", wide + "\n").replace("id,v" + wide, "id,v"))
        .ok("import k.cut -");
    ByteArrayOutputStream out =
        new ByteArrayOutputStream() {
          private boolean truncated;

          @Override
          public void flush() {
            if (size() > 0 && !truncated) {
              truncated = true;
              cli.ok("table truncate k.cut --yes");
            }
          }
        };
    Run run = export("k.cut", out);
    String printed = out.toString(UTF_8);
    run.failed(1, "incomplete after " + printed.lines().count() + " rows");
    assertThat(printed).endsWith("}\n");
  }

  private static OutputStream failingWith(String message) {
    return new OutputStream() {
      @Override
      public void write(int b) throws IOException {
        throw new IOException(message);
      }

      @Override
      public void write(byte[] bytes, int offset, int length) throws IOException {
        throw new IOException(message);
      }
    };
  }
}
