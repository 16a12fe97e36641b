package io.ringstore.model.schema;

import static io.ringstore.model.Samples.blob;
import static io.ringstore.model.Samples.instant;
import static io.ringstore.model.Samples.message;
import static io.ringstore.model.Samples.number;
import static io.ringstore.model.Samples.table;
import static io.ringstore.model.Samples.text;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import io.ringstore.ring.Murmur3;
import io.ringstore.v1.Value;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvFileSource;

/** Typed keys get the tokens that Cassandra 5.0.9 gave them. */
class TypedKeysTest {
  @ParameterizedTest
  @CsvFileSource(resources = "/typed-keys.tsv", delimiter = '\t')
  void keyHasCassandrasToken(String parts, String serializedHex, long token) {
    List<String> columns = new ArrayList<>();
    List<Value> values = new ArrayList<>();
    for (String part : Splitter.on('|').split(parts)) {
      List<String> typeAndText = Splitter.on('=').splitToList(part);
      columns.add("k" + columns.size() + " " + typeAndText.get(0));
      values.add(parse(typeAndText.get(0), typeAndText.get(1)));
    }
    TableSchema table = table(String.join(";", columns), "", "");

    assertThat(table.token(values)).isEqualTo(token);
    assertThat(Murmur3.token(HexFormat.of().parseHex(serializedHex))).isEqualTo(token);
  }

  private static Value parse(String type, String text) {
    return switch (type) {
      case "text" -> text(text);
      case "int", "bigint" -> number(Long.parseLong(text));
      case "blob" -> blob(HexFormat.of().parseHex(text));
      case "timestamp" -> instant(Instant.parse(text));
      case "boolean" -> message(Value.class, "bool_value: " + text);
      case "double" -> message(Value.class, "double_value: " + text);
      case "date" -> Value.newBuilder().setDateValue(text).build();
      case "uuid", "timeuuid" -> Value.newBuilder().setUuidValue(text).build();
      default -> throw new IllegalArgumentException(type);
    };
  }
}
