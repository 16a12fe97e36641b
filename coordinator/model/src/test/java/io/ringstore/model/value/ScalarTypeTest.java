package io.ringstore.model.value;

import static io.ringstore.model.Samples.assertRefused;
import static io.ringstore.model.Samples.blob;
import static io.ringstore.model.Samples.instant;
import static io.ringstore.model.Samples.message;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import io.ringstore.model.failure.Limits;
import io.ringstore.v1.Reason;
import io.ringstore.v1.Value;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ScalarTypeTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      TEXT      | int_value: 1                               | text takes text_value, but got int_value
      TEXT      | ""                                         | no kind set
      INT       | int_value: 2147483648                      | does not fit an int
      INT       | int_value: -2147483649                     | does not fit an int
      DOUBLE    | int_value: 1                               | double takes double_value
      DECIMAL   | decimal_value: 'NaN'                       | not a decimal
      DECIMAL   | decimal_value: '1E+99999999999'            | not a decimal
      TIMESTAMP | timestamp_value { seconds: 253402300800 }  | years 1 to 9999
      TIMESTAMP | timestamp_value { nanos: -1 }              | not a timestamp
      DATE      | date_value: '2027-02-29'                   | not a date
      DATE      | date_value: '0000-12-31'                   | years 1 to 9999
      UUID      | uuid_value: '1-2-3-4-5'                    | not a UUID
      TIMEUUID  | uuid_value: '9b2f6c1e-8a44-4d0b-b7e3-5f1a2c3d4e5f' | version 1
      """)
  void aBadValueIsRefusedWithItsCause(ScalarType type, String value, String says) {
    assertRefused(Reason.INVALID_VALUE, says, () -> type.encode(message(Value.class, value)));
  }

  @Test
  void valuesAreTakenUpToTheirLimits() {
    assertThat(ScalarType.BLOB.encode(blob(new byte[Limits.VALUE_BYTES])).size())
        .isEqualTo(16 << 20);
    assertRefused(
        Reason.LIMIT_EXCEEDED,
        "16,777,217 bytes",
        () -> ScalarType.BLOB.encode(blob(new byte[Limits.VALUE_BYTES + 1])));
    for (String decimal : List.of("1".repeat(Limits.DECIMAL_CHARS + 1), "1E+2000000000")) {
      assertRefused(
          Reason.LIMIT_EXCEEDED,
          "the decimal",
          () -> ScalarType.DECIMAL.encode(Value.newBuilder().setDecimalValue(decimal).build()));
    }
  }

  @Test
  void aTimestampDropsDigitsBelowAMicrosecond() {
    ByteString stored =
        ScalarType.TIMESTAMP.encode(instant(Instant.parse("1969-12-31T23:59:59.999999999Z")));

    assertThat(ScalarType.TIMESTAMP.decode(stored))
        .isEqualTo(instant(Instant.parse("1969-12-31T23:59:59.999999Z")));
  }

  @Test
  void typeNamesParseInAnyCaseAndDoNotNest() {
    assertThat(ColumnType.parse("Map<TEXT, int>"))
        .isEqualTo(new MapType(ScalarType.TEXT, ScalarType.INT));
    assertThat(ColumnType.parse("set<uuid>")).isEqualTo(new SetType(ScalarType.UUID));
    for (String name : List.of("", "varchar", "set<set<int>>", "map<int>")) {
      assertRefused(Reason.INVALID_REQUEST, "unknown type", () -> ColumnType.parse(name));
    }
  }
}
