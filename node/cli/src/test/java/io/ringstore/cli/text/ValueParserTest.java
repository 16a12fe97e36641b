package io.ringstore.cli.text;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ringstore.model.value.ColumnType;
import io.ringstore.model.value.ScalarType;
import io.ringstore.v1.Row;
import java.time.Instant;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine;

class ValueParserTest {
  private static ValueParser parser(String options) {
    Spelling spelling = new Spelling();
    if (options != null) {
      new CommandLine(spelling).setCaseInsensitiveEnumValuesAllowed(true).parseArgs(options);
    }
    return new ValueParser(spelling);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          text      | ` null `               | ` null `             |
          int       | ` +42 `                | 42                   |
          int       | NULL                   | null                 |
          int       | 12.0                   | 12                   |
          int       | 1.2E+03                | 1200                 |
          int       | 1,234,567              | 1234567              |
          int       | 1,234                  | 1234                 | --decimal-mark=dot
          int       | 1.234                  | 1234                 | --decimal-mark=comma
          bigint    | -9223372036854775808   | -9223372036854775808 |
          double    | -0.0                   | -0.0                 |
          double    | -inf                   | -Infinity            |
          double    | .5                     | 0.5                  |
          double    | 1.234                  | 1.234                |
          double    | 1,234                  | 1.234                | --decimal-mark=comma
          double    | 12,5                   | 12.5                 |
          double    | 0,125                  | 0.125                |
          double    | \u22121.234,5          | -1234.5              |
          double    | 1 234.5                | 1234.5               |
          double    | 1'234                  | 1234.0               |
          double    | 12345678.9             | 12345678.9           |
          double    | 1e-4                   | 0.0001               |
          double    | 2e23                   | 2.0E23               |
          decimal   | 1,234.50               | 1234.50              |
          decimal   | 1e3                    | 1E+3                 |
          boolean   | Yes                    | true                 |
          boolean   | 0                      | false                |
          blob      | \\xCAFE                | 0xcafe               |
          date      | 2024/1/31              | 2024-01-31           |
          date      | 20240131               | 2024-01-31           |
          date      | 31.01.2024             | 2024-01-31           |
          date      | 1/31/2024              | 2024-01-31           |
          date      | 02/02/2024             | 2024-02-02           |
          date      | 01/02/2024             | 2024-02-01           | --date-order=dmy
          date      | 01/02/2024             | 2024-01-02           | --date-order=mdy
          date      | 1-Feb-2024             | 2024-02-01           |
          date      | Monday, Sept. 2nd, 2024| 2024-09-02           |
          date      | 2024-01-31 00:00:00    | 2024-01-31           |
          timestamp | 2024-01-31             | 2024-01-31T00:00:00Z |
          timestamp | 2024-01-31 10:00:00+01 | 2024-01-31T09:00:00Z |
          timestamp | 2024-07-01 10:00       | 2024-07-01T08:00:00Z | --time-zone=Europe/Oslo
          timestamp | 2024-07-01T10:00Z      | 2024-07-01T10:00:00Z | --time-zone=Europe/Oslo
          timestamp | 1/31/2024 12:05 AM     | 2024-01-31T00:05:00Z |
          timestamp | 1/31/2024, 12:05 pm    | 2024-01-31T12:05:00Z |
          timestamp | Wed, 31 Jan 2024 10:00:00 GMT | 2024-01-31T10:00:00Z |
          timestamp | 2024-01-31T10:00:00.1234567-0530 | 2024-01-31T15:30:00.123456Z |
          timestamp | -1500                  | 1969-12-31T23:59:58.500Z | --epoch-unit=millis
          uuid      | 123E4567-E89B-42D3-A456-426614174000 | 123e4567-e89b-42d3-a456-426614174000 |
          set<text> | ['a', 1.50, " "]       | ["a","1.50"," "]     |
          set<double> | [1.234, "NaN"]       | [1.234,"NaN"]        | --decimal-mark=comma
          map<int,date> | {1: '2024/1/2'}    | {"1":"2024-01-02"}   |
          """)
  void readsASpelling(String type, String text, String expected, String options) {
    assertThat(ValueText.format(parser(options).parse(ColumnType.parse(type), text)))
        .isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          double    | 1,234               | 1234 or 1.234, or pass --decimal-mark   |
          int       | 1.000               | 1000 or 1, or pass --decimal-mark       |
          double    | 12.5                | not a number such as -12,5 | --decimal-mark=comma
          double    | 12,5                | not a number such as -12.5 | --decimal-mark=dot
          double    | 1,23,4              | not a number               |
          double    | 1d                  | not a number               |
          double    | 0x1p3               | not a number               |
          double    | -                   | not a number               |
          double    | 1e999               | outside the range          |
          double    | 1e-999              | outside the range          |
          int       | 2147483648          | not a whole number         |
          int       | 1.5                 | not a whole number         |
          int       | 1e999999999         | not a whole number         |
          bigint    | 1.23457E+15         | may have been rounded      |
          boolean   | 2                   | neither true nor false     |
          blob      | cafe                | such as 0xcafe             |
          blob      | 0xabc               | two hexadecimal digits     |
          date      | 01/02/2024          | 2024-02-01 or 2024-01-02, or pass --date-order |
          date      | 31/01/2024          | no day 1 of month 31       | --date-order=mdy
          date      | 2023-02-29          | not in the calendar        |
          date      | 0000-01-01          | before the year 1          |
          date      | 01/02/24            | not a date                 |
          date      | 45322               | format the column          |
          date      | 2024-01-31T10:00Z   | has a time of day          |
          timestamp | 1706695200          | --epoch-unit               |
          timestamp | 1706695200000       | outside the years          | --epoch-unit=seconds
          timestamp | 2024-01-31 10:00 IST| not a timestamp            |
          timestamp | 2024-01-31 25:00    | has a time outside         |
          timestamp | 2024-10-27 02:30    | happens twice              | --time-zone=Europe/Oslo
          timestamp | 2024-03-31 02:30    | never happens              | --time-zone=Europe/Oslo
          set<int>  | 1,2                 | JSON array                 |
          set<int>  | [1] 2               | JSON array                 |
          """)
  void refusesAndNamesTheValueAndTheWayOut(String type, String text, String hint, String options) {
    assertThatThrownBy(() -> parser(options).parse(ColumnType.parse(type), text))
        .isInstanceOf(BadValueException.class)
        .hasMessageContainingAll('"' + text + '"', hint);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          set<int>  | [null]                               | cannot hold null
          set<int>  | [[1]]                                | array or object
          set<text> | ["\\ud800"]                          | surrogate
          timeuuid  | 123e4567-e89b-42d3-a456-426614174000 | version
          """)
  void refusesWhatNoCellCanHold(String type, String text, String hint) {
    assertThatThrownBy(() -> ValueText.parse(ColumnType.parse(type), text))
        .isInstanceOf(BadValueException.class)
        .hasMessageContaining(hint);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {"12,5|1.234", "1.234|12,5"})
  void aDotThatMayGroupIsAmbiguousBesideADecimalComma(String first, String second) {
    ValueParser parser = parser(null);
    parser.parse(ScalarType.DOUBLE, first);
    assertThatThrownBy(() -> parser.parse(ScalarType.DOUBLE, second))
        .hasMessageContainingAll("1.234", "12,5", "--decimal-mark");
  }

  @Test
  void aCommandWithoutTheOptionsIsNotToldToPassThem() {
    assertThatThrownBy(() -> ValueText.parse(ScalarType.DATE, "01/02/2024"))
        .hasMessage("\"01/02/2024\" is ambiguous: write 2024-02-01 or 2024-01-02");
  }

  @Test
  void saysWhatItAssumed() {
    ValueParser parser = parser(null);
    parser.parse(ScalarType.TIMESTAMP, "2024-01-31T10:00:00Z");
    assertThat(parser.notes()).isEmpty();
    parser.parse(ScalarType.TIMESTAMP, "2024-01-31T10:00:00");
    assertThat(parser.notes()).singleElement().asString().contains("UTC", "--time-zone");
  }

  @Test
  void timestampsAreWrittenAsTheJdkWritesThem() {
    Random random = new Random(1);
    for (int i = 0; i < 2000; i++) {
      long seconds = random.nextLong(-62_135_596_800L, 253_402_300_800L);
      long micros = List.of(0, random.nextInt(1000) * 1000, random.nextInt(1_000_000)).get(i % 3);
      String text = Instant.ofEpochSecond(seconds, micros * 1000).toString();
      assertThat(ValueText.format(ValueText.parse(ScalarType.TIMESTAMP, text))).isEqualTo(text);
    }
  }

  @Test
  void aJsonRowIsFlatAndSafeOnATerminal() {
    Row row =
        Row.newBuilder()
            .addValues(ValueText.parse(ScalarType.TEXT, "\u00e9\u001b\u007f\u009b\n"))
            .addValues(ValueText.parse(ScalarType.BIGINT, "9007199254740993"))
            .addValues(ValueText.parse(ScalarType.DECIMAL, "12.50"))
            .addValues(ValueText.parse(ScalarType.DOUBLE, "nan"))
            .addValues(ValueText.NULL)
            .build();
    assertThat(JsonRows.format(List.of("t", "n", "d", "x", "z"), row))
        .isEqualTo(
            "{\"t\":\"\u00e9\\u001B\\u007F\\u009b\\n\",\"n\":9007199254740993,\"d\":12.50,"
                + "\"x\":\"NaN\",\"z\":null}");
  }
}
