package io.ringstore.cli.transfer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import io.ringstore.cli.text.ValueText;
import io.ringstore.model.failure.Limits;
import io.ringstore.model.schema.ColumnSchema;
import io.ringstore.model.schema.TableSchema;
import io.ringstore.v1.Row;
import io.ringstore.v1.Value;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** What a writer writes, a reader with no options reads back exactly. */
class RoundTripTest {
  private static byte[] write(TableSchema table, Format format, List<Row> rows, boolean terminal)
      throws IOException {
    ByteArrayOutputStream file = new ByteArrayOutputStream();
    List<String> names = table.columns().stream().map(ColumnSchema::name).toList();
    RowWriter.open(file, format, names, true, terminal).write(rows);
    return file.toByteArray();
  }

  private static List<Row> roundTrip(TableSchema table, Format format, List<Row> rows)
      throws IOException {
    List<String> notes = new ArrayList<>();
    List<List<Value>> read = Tables.read(table, write(table, format, rows, false), notes::add);
    assertThat(notes).isEmpty();
    return read.stream().map(values -> Row.newBuilder().addAllValues(values).build()).toList();
  }

  @ParameterizedTest(name = "{0}, seed {1}")
  @CsvSource({"CSV,1", "CSV,2", "JSONL,1", "JSONL,2"})
  void everyTypeSurvives(Format format, long seed) throws IOException {
    RandomRows random = new RandomRows(seed);
    TableSchema table = Tables.of(RandomRows.everyType());
    List<Row> rows = IntStream.range(0, 300).mapToObj(i -> random.row(table)).toList();
    List<Row> read = roundTrip(table, format, rows);
    assertThat(read).hasSameSizeAs(rows);
    for (int i = 0; i < rows.size(); i++) {
      assertThat(read.get(i).getValuesList())
          .containsExactlyElementsOf(rows.get(i).getValuesList());
    }
  }

  @ParameterizedTest
  @EnumSource
  void aTableOfOneTextKeySurvives(Format format) throws IOException {
    RandomRows random = new RandomRows(3);
    TableSchema table = Tables.of(List.of("id:text"));
    List<Row> rows = IntStream.range(0, 3000).mapToObj(i -> random.row(table)).toList();
    assertThat(roundTrip(table, format, rows)).containsExactlyElementsOf(rows);
  }

  @ParameterizedTest
  @EnumSource
  void theLargestValuesSurvive(Format format) throws IOException {
    TableSchema table = Tables.of(List.of("id:int", "t:text", "b:blob"));
    String text = "a \"line\", and\u00e9\n".repeat(Limits.VALUE_BYTES / 16);
    Row row =
        Row.newBuilder()
            .addValues(Value.newBuilder().setIntValue(1))
            .addValues(Value.newBuilder().setTextValue(text))
            .addValues(Value.newBuilder().setBlobValue(ByteString.copyFromUtf8(text)))
            .build();
    assertThat(row.getValues(2).getBlobValue().size()).isEqualTo(Limits.VALUE_BYTES);
    assertThat(roundTrip(table, format, List.of(row)).equals(List.of(row))).isTrue();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          text    | =1+1       | '=1+1
          text    | @SUM(A1)   | '@SUM(A1)
          text    | +47 123    | '+47 123
          text    | -x         | '-x
          text    | ` =1`      | ' =1
          text    | '=1        | ''=1
          text    | 'tis       | 'tis
          text    | a;=1       | "a;=1"
          int     | -5         | -5
          double  | -2.5       | -2.5
          decimal | -1.50      | -1.50
          double  | -Infinity  | '-Infinity
          """)
  void csvGuardsFormulasAndLeavesNumbers(String type, String text, String field)
      throws IOException {
    TableSchema table = Tables.of(List.of("v:" + type));
    Value value = ValueText.parse(table.columns().get(0).type(), text);
    List<Row> rows = List.of(Row.newBuilder().addValues(value).build());
    assertThat(write(table, Format.CSV, rows, false)).asString(UTF_8).isEqualTo("v\n%s\n", field);
    assertThat(roundTrip(table, Format.CSV, rows)).isEqualTo(rows);
  }

  @Test
  void csvCannotSteerATerminal() throws IOException {
    Row row = Row.newBuilder().addValues(Value.newBuilder().setTextValue("a\u001b[2J")).build();
    assertThat(write(Tables.of(List.of("v:text")), Format.CSV, List.of(row), true))
        .asString(UTF_8)
        .isEqualTo("v\na\\u001b[2J\n");
  }
}
