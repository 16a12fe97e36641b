package io.ringstore.cli.text;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ringstore.model.value.ColumnType;
import io.ringstore.v1.Value;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CqlshTextTest {
  private static Value parse(String type, String text) {
    return CqlshText.parse(new ValueParser(new Spelling()), ColumnType.parse(type), text);
  }

  @Test
  void textLosesItsEscapesAndNothingElse() {
    assertThat(parse("text", " a\\r\\n\\t\\x00\\\\n $1 it''s ").getTextValue())
        .isEqualTo(" a\r\n\t\0\\n $1 it''s ");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          timestamp         | 2024-01-31 10:00:00.250+0100     | 2024-01-31T09:00:00.250Z
          double            | 0.10000000000000000555           | 0.1
          set<int>          | {}                               | []
          set<int>          | ``                               | null
          set<double>       | {-1e+100, 1.234, NaN}            | [-1.0E100,1.234,"NaN"]
          set<text>         | {'', 'a, b: c', 'it''s', 'x\\n'} | ["","a, b: c","it's","x\\n"]
          set<timestamp>    | {'2024-01-31 10:00:00.000+0000'} | ["2024-01-31T10:00:00Z"]
          map<date,blob>    | {2024-01-31: 0xcafe}             | {"2024-01-31":"0xcafe"}
          map<text,boolean> | {'a': True, 'null': False}       | {"a":true,"null":false}
          """)
  void readsWhatCopyWrites(String type, String text, String expected) {
    assertThat(ValueText.format(parse(type, text))).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          text         | say \\"hi\\" | ESCAPE
          text         | ends in \\   | ESCAPE
          set<int>     | [1, 2]       | not a CQL set
          set<int>     | {1: 2}       | not a CQL set
          set<text>    | {'a}         | not a CQL set
          set<text>    | {(1, 2)}     | not a CQL set
          set<int>     | {null}       | cannot hold null
          map<int,int> | {1, 2}       | not a CQL map
          map<int,int> | {1: }        | not a CQL map
          """)
  void refusesTheRest(String type, String text, String hint) {
    assertThatThrownBy(() -> parse(type, text))
        .isInstanceOf(BadValueException.class)
        .hasMessageContaining(hint);
  }
}
