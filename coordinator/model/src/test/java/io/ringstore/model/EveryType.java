package io.ringstore.model;

import static io.ringstore.model.Samples.message;

import io.ringstore.model.value.ScalarType;
import io.ringstore.v1.Value;
import java.util.List;
import java.util.stream.Stream;

/** A few values of each type, for a fuzzer to start from. */
public final class EveryType {
  private EveryType() {}

  public static List<Value> values(ScalarType type) {
    Stream<String> texts =
        switch (type) {
          case TEXT -> Stream.of("text_value: 'a\\0é😀'", "text_value: '" + "x".repeat(130) + "'");
          case BLOB -> Stream.of("blob_value: '\\0\\377\\0'", "blob_value: 'b'");
          case BOOLEAN -> Stream.of("bool_value: true", "bool_value: false");
          case INT -> Stream.of("int_value: -7", "int_value: 2147483647");
          case BIGINT -> Stream.of("int_value: 0", "int_value: -9223372036854775808");
          case DOUBLE -> Stream.of("double_value: -9.5", "double_value: inf", "double_value: nan");
          case DECIMAL ->
              Stream.of("-12.50", "0", "1200", "10E+1000000000", "7E-1000000000")
                  .map(number -> "decimal_value: '" + number + "'");
          case TIMESTAMP ->
              Stream.of(
                  "timestamp_value { seconds: 1800000000 nanos: 1000 }",
                  "timestamp_value { seconds: -62135596800 }");
          case DATE -> Stream.of("date_value: '2027-01-04'", "date_value: '9999-12-31'");
          case UUID, TIMEUUID -> Stream.of("uuid_value: 'f47ac10b-58cc-11ee-8c99-0242ac120002'");
        };
    return texts.map(text -> message(Value.class, text)).toList();
  }
}
