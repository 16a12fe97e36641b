package io.ringstore.cli.backup;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.io.Resources;
import com.google.protobuf.ByteString;
import io.ringstore.cli.fixture.Cli;
import io.ringstore.cli.transfer.RandomRows;
import io.ringstore.cluster.metadata.RestoreTransition;
import io.ringstore.fuzz.Fuzzer;
import io.ringstore.model.backup.RowBlock;
import io.ringstore.model.failure.Refusal;
import io.ringstore.model.request.Mutation;
import io.ringstore.model.request.RowPresenter;
import io.ringstore.model.row.KeyedRow;
import io.ringstore.model.schema.TableSchema;
import io.ringstore.model.value.ScalarType;
import io.ringstore.v1.BackupManifest.Entry;
import io.ringstore.v1.Column;
import io.ringstore.v1.MutateRequest;
import io.ringstore.v1.Operation;
import io.ringstore.v1.Projection;
import io.ringstore.v1.Put;
import io.ringstore.v1.Table;
import io.ringstore.v1.Value;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Backups on disk, with no cluster. The one in the resources pins format 1, and never changes. */
class StoredBackupTest {
  private static final String ROWS = "0002-bank.events.rows";
  private static final Cli CLI = Cli.withoutCluster();

  interface Harm {
    void doTo(Path backup) throws IOException;
  }

  @TempDir Path dir;

  static Path copyOfFirstFormat(Path dir) throws IOException {
    for (String name :
        List.of(Manifests.FILE, Manifests.SUM_FILE, "0001-bank.accounts.rows", ROWS)) {
      Files.write(
          dir.resolve(name),
          Resources.toByteArray(Resources.getResource("backup-format-1/" + name)));
    }
    return dir;
  }

  static Stream<Arguments> harms() {
    return Stream.of(
        harm("manifest.json is missing", backup -> Files.delete(backup.resolve(Manifests.FILE))),
        harm(
            "manifest.sha256 is missing",
            backup -> Files.delete(backup.resolve(Manifests.SUM_FILE))),
        harm("manifest.json is damaged", bytes(Manifests.FILE, bytes -> new byte[0])),
        harm("manifest.json is damaged", bytes(Manifests.FILE, bytes -> Arrays.copyOf(bytes, 99))),
        harm("manifest.json is damaged", bytes(Manifests.FILE, replacing("note", "nope"))),
        harm(
            "manifest.json is of backup format 2",
            bytes(Manifests.FILE, replacing("Version\": 1", "Version\": 2"))),
        harm(ROWS + " is missing", backup -> Files.delete(backup.resolve(ROWS))),
        harm(
            ROWS + " is damaged",
            bytes(ROWS, bytes -> Arrays.copyOf(bytes, RowsWriter.MAGIC.size()))),
        harm(ROWS + " is damaged", bytes(ROWS, bytes -> Arrays.copyOf(bytes, bytes.length + 1))),
        harm(
            ROWS + " is not a regular file",
            backup ->
                Files.createSymbolicLink(
                    backup.resolve(ROWS),
                    Files.move(backup.resolve(ROWS), backup.resolve("moved")))),
        harm("checksum differs", forged("\"sha256\": \"", "\"sha256\": \"0")),
        harm("cannot be the file of", forged(ROWS, "../" + ROWS)),
        harm("cannot be the file of", forged(ROWS, "0001-bank.accounts.rows")),
        harm("cannot name a table", forged("\"bank.events\"", "\"bank.\\u001b[2J\"")),
        harm("has no keyspace", forged("\"bank.events\"", "\"other.events\"")),
        harm("needs an id", forged("\"id\": 4", "\"id\": 2000000000")),
        harm("manifest.json is damaged", forged("\"rows\": \"2\"", "\"rows\": \"1e999999999\"")),
        harm("manifest.json is damaged", forged("\"bank.events\"", "[".repeat(100_000))),
        harm(ROWS + " is damaged: it has 2 rows", forged("\"rows\": \"2\"", "\"rows\": \"3\"")),
        harm(ROWS + " is damaged: row 1", forged("set\\u003cint\\u003e", "uuid")));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("harms")
  void damageIsNamedBeforeAnyClusterIsAsked(String says, Harm harm) throws IOException {
    harm.doTo(copyOfFirstFormat(dir));

    CLI.run("backup verify", dir).failed(1, says);
    CLI.run("backup restore --yes", dir).failed(1, says);
  }

  @Test
  void everyByteOfAFileCounts() throws IOException {
    StoredBackup backup = StoredBackup.open(copyOfFirstFormat(dir));
    List<Entry> events = backup.manifest().getTablesList().subList(1, 2);
    backup.verify(events, rows -> {});
    byte[] whole = Files.readAllBytes(dir.resolve(ROWS));

    for (int bit = 0; bit < 8 * whole.length; bit += 3) {
      byte[] bytes = whole.clone();
      bytes[bit / 8] ^= (byte) (1 << bit % 8);
      Files.write(dir.resolve(ROWS), bytes);
      assertThatThrownBy(() -> backup.verify(events, rows -> {}))
          .hasMessageContaining(ROWS + " is damaged");
    }
  }

  @Test
  void fuzzedManifestsGiveCleanErrors() throws IOException {
    Path file = copyOfFirstFormat(dir).resolve(Manifests.FILE);
    Fuzzer.of(List.of(Files.readAllBytes(file)))
        .allowing(BadBackupException.class, ".*manifest.json is .*")
        .run(
            3_000,
            bytes -> {
              Manifests.checkVersion(file, bytes);
              for (Entry entry : Manifests.decode(file, bytes).getTablesList()) {
                assertThat(dir.resolve(entry.getFile()).normalize()).hasParentRaw(dir);
              }
            });
  }

  @Test
  void fuzzedFilesGiveCleanErrors() throws IOException {
    Path file = copyOfFirstFormat(dir).resolve(ROWS);
    Fuzzer.of(List.of(Files.readAllBytes(file)))
        .allowing(BadBackupException.class, ".*rows is damaged: .*")
        .run(
            5_000,
            bytes -> {
              Entry entry = Entry.newBuilder().setBytes(bytes.length).build();
              RowsReader reader = new RowsReader(file, new ByteArrayInputStream(bytes), entry);
              for (ByteString block; (block = reader.next()) != null; ) {
                assertThat(block.size()).isPositive();
              }
            });
  }

  /** Whatever is taken can be read. */
  @ParameterizedTest
  @EnumSource
  void fuzzedBlocksAreRefusedOrHarmless(ScalarType type) {
    Column.Builder column = Column.newBuilder().setType(type.toString());
    TableSchema table =
        TableSchema.of(
            RestoreTransition.definition(
                Table.newBuilder()
                    .setName("k.t")
                    .addPartitionKey(column.setName("p"))
                    .addPartitionKey(column.setName("q"))
                    .addClusteringKey(column.clone().setName("c").setDescending(true))
                    .addColumns(column.setName("one").setId(4))
                    .addColumns(column.setName("set").setId(5).setType("set<" + type + ">"))
                    .addColumns(
                        column.setName("map").setId(7).setType("map<" + type + "," + type + ">"))
                    .build()));
    RandomRows random = new RandomRows(1);
    Fuzzer.of(Stream.generate(() -> block(table, random)).limit(20).toList())
        .allowing(Refusal.class, "row \\d+ of a block is no row of k.t: .*")
        .run(
            2_000,
            bytes -> {
              List<KeyedRow> rows = RowBlock.decode(table, ByteString.copyFrom(bytes));
              RowPresenter presenter = new RowPresenter(table, Projection.getDefaultInstance(), 0);
              for (KeyedRow row : rows) {
                assertThat(presenter.present(KeyedRow.wrap(row.key(), row.bytes()))).isNotNull();
              }
            });
  }

  private static byte[] block(TableSchema table, RandomRows random) {
    List<Value> values = random.row(table).getValuesList();
    Put.Builder put = Put.newBuilder().addClusteringKey(values.get(2)).setTtlSeconds(60);
    table
        .columns()
        .subList(3, 6)
        .forEach(column -> put.putColumns(column.name(), values.get(column.position())));
    MutateRequest request =
        MutateRequest.newBuilder().addOperations(Operation.newBuilder().setPut(put)).build();
    KeyedRow row =
        Mutation.compile(table, table.keys().partition(values.subList(0, 2)), request, 1_000)
            .rows()
            .get(0);
    return RowBlock.encode(List.of(RowBlock.live(row, Integer.MAX_VALUE, 0))).toByteArray();
  }

  private static Arguments harm(String says, Harm harm) {
    return Arguments.of(says, harm);
  }

  private static Harm bytes(String file, UnaryOperator<byte[]> change) {
    return backup ->
        Files.write(backup.resolve(file), change.apply(Files.readAllBytes(backup.resolve(file))));
  }

  private static UnaryOperator<byte[]> replacing(String text, String with) {
    return bytes -> new String(bytes, UTF_8).replace(text, with).getBytes(UTF_8);
  }

  /** A change to the manifest, with a checksum to match. */
  private static Harm forged(String text, String with) {
    return backup -> {
      bytes(Manifests.FILE, replacing(text, with)).doTo(backup);
      Files.write(
          backup.resolve(Manifests.SUM_FILE),
          Manifests.sumOf(Files.readAllBytes(backup.resolve(Manifests.FILE))));
    };
  }
}
