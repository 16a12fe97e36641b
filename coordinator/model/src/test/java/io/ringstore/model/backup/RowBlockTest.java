package io.ringstore.model.backup;

import static io.ringstore.model.Samples.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import io.ringstore.model.Samples;
import io.ringstore.model.key.Key;
import io.ringstore.model.row.Cell;
import io.ringstore.model.row.KeyedRow;
import io.ringstore.model.row.Row;
import io.ringstore.model.row.Version;
import io.ringstore.model.schema.TableSchema;
import io.ringstore.model.value.ScalarType;
import io.ringstore.v1.Reason;
import io.ringstore.v1.Value;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class RowBlockTest {
  private static final TableSchema TABLE =
      Samples.table("p text", "c int", "t text; n decimal; s set<int>; u timeuuid; d date");
  private static final Key KEY = key("a", 1);
  private static final Version NOW = new Version(100, 7, 100, 0);
  private static final ByteString EMPTY = ByteString.EMPTY;
  private static final Cell LIVE = Cell.of(Cell.LIVENESS, null, NOW, EMPTY);

  private static Key key(String partition, int row) {
    return TABLE
        .keys()
        .row(
            TABLE.keys().partition(List.of(Samples.text(partition))), List.of(Samples.number(row)));
  }

  private static ByteString hex(String digits) {
    return ByteString.fromHex(digits);
  }

  private static KeyedRow row(Cell... cells) {
    return KeyedRow.of(KEY, Row.of(null, List.of(cells)));
  }

  @Test
  void aBackupKeepsOnlyLiveCellsOfKnownColumns() {
    Cell element = Cell.of(5, hex("80000002"), new Version(100, 7, 100, 9), EMPTY);
    Row stored =
        Row.of(
            new Version(50, 1, 50, 0),
            List.of(
                LIVE,
                Cell.note(hex("61"), NOW, hex("00")),
                Cell.of(3, null, new Version(100, 7, 100, 1), hex("61")),
                Cell.deleted(4, null, NOW),
                Cell.deleted(5, hex("80000001"), NOW),
                element,
                Cell.of(7, null, NOW, hex("80000000"))));

    assertThat(RowBlock.live(KeyedRow.of(KEY, stored), 6, 2_000_000).row())
        .isEqualTo(Row.of(null, List.of(LIVE, element)));
    assertThat(RowBlock.live(row(Cell.deleted(4, null, NOW)), 6, 0)).isNull();
    Row overDelete = Row.of(new Version(50, 1, 50, 0), List.of(LIVE));
    assertThat(RowBlock.live(KeyedRow.of(KEY, overDelete), 6, 0).row()).isEqualTo(row(LIVE).row());
  }

  @Test
  void rowsComeBackUnderAnotherTablesId() {
    TableSchema other = TableSchema.of(TABLE.definition().toBuilder().setId(99).build());

    KeyedRow back = RowBlock.decode(other, RowBlock.encode(List.of(row(LIVE)))).get(0);

    assertThat(back.key().table()).isEqualTo(99);
    assertThat(back.key().token()).isEqualTo(KEY.token());
    assertThat(back.bytes()).isEqualTo(row(LIVE).bytes());
  }

  static Stream<Arguments> poison() {
    Key partition = TABLE.keys().partition(List.of(Samples.text("a")));
    return Stream.of(
        bad("no cells", row()),
        bad("tombstone", row(Cell.deleted(3, null, NOW))),
        bad("note", row(Cell.note(hex("61"), NOW, EMPTY))),
        bad(
            "more than its cells",
            KeyedRow.of(KEY, Row.of(new Version(1, 1, 1, 0), List.of(LIVE)))),
        bad("malformed row", row(Cell.of(3, null, NOW, EMPTY), LIVE)),
        bad("out of order", row(LIVE), row(LIVE)),
        bad("has the id 2", row(Cell.of(2, null, NOW, hex("00000001")))),
        bad("has the id 8", row(Cell.of(8, null, NOW, EMPTY))),
        bad("malformed row", row(Cell.of(-1, null, NOW, EMPTY))),
        bad("malformed text", row(Cell.of(3, null, NOW, hex("ff")))),
        bad("has no elements", row(Cell.of(3, hex("00"), NOW, EMPTY))),
        bad("malformed decimal", row(Cell.of(4, null, NOW, hex("000000000001")))),
        bad("malformed decimal", row(Cell.of(4, null, NOW, hex("7fffffff01")))),
        bad(
            "malformed decimal",
            row(Cell.of(4, null, NOW, hex("00000000" + "7f".repeat(100_000))))),
        bad("names no element", row(Cell.of(5, null, NOW, EMPTY))),
        bad("too long", row(Cell.of(5, hex("8000000100"), NOW, EMPTY))),
        bad("has a value", row(Cell.of(5, hex("80000001"), NOW, hex("01")))),
        bad("malformed timeuuid", row(Cell.of(6, null, NOW, hex("00".repeat(16))))),
        bad("malformed date", row(Cell.of(7, null, NOW, hex("90000000")))),
        bad("write time", row(Cell.of(0, null, new Version(Long.MAX_VALUE, 0, 1, 0), EMPTY))),
        bad("write time", row(Cell.of(0, null, new Version(1, 0, 0, 0), EMPTY))),
        bad("TTL", row(Cell.of(0, null, new Version(1, 0, 1, Long.MAX_VALUE), EMPTY))),
        bad("too many parts", KeyedRow.wrap(KEY.next(), row(LIVE).bytes())),
        bad("no row of", KeyedRow.wrap(partition, row(LIVE).bytes())),
        bad("no row of", KeyedRow.wrap(TABLE.keys().register(partition), row(LIVE).bytes())),
        bad("too many cells", KeyedRow.wrap(KEY, hex("01060000000000ffffff07").toByteArray())));
  }

  private static Arguments bad(String says, KeyedRow... rows) {
    return Arguments.of(says, RowBlock.encode(List.of(rows)));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("poison")
  void whatNoWriteCouldHaveMadeIsRefused(String says, ByteString block) {
    assertRefused(Reason.INVALID_VALUE, says, () -> RowBlock.decode(TABLE, block));
  }

  @Test
  void theLongestDecimalsAreTaken() {
    TableSchema table = Samples.table("p decimal", "c decimal desc", "n decimal");
    for (String text :
        List.of("9".repeat(9_996) + "E100", "9".repeat(9_998) + "E1", "1E-1000000000")) {
      Value number = Value.newBuilder().setDecimalValue(text).build();
      Key key = table.keys().row(table.keys().partition(List.of(number)), List.of(number));
      Cell cell = Cell.of(3, null, NOW, ScalarType.DECIMAL.encode(number));
      ByteString block = RowBlock.encode(List.of(KeyedRow.of(key, Row.of(null, List.of(cell)))));

      assertThat(RowBlock.decode(table, block).get(0).key()).isEqualTo(key);
    }
  }
}
