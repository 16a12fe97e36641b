package io.ringstore.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.Splitter;
import com.google.protobuf.ByteString;
import com.google.protobuf.Message;
import com.google.protobuf.TextFormat;
import com.google.protobuf.Timestamp;
import io.ringstore.model.failure.Refusal;
import io.ringstore.model.schema.TableSchema;
import io.ringstore.v1.Column;
import io.ringstore.v1.Outcome;
import io.ringstore.v1.Reason;
import io.ringstore.v1.Table;
import io.ringstore.v1.Value;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** Short ways to write tables, values and refusals. */
public final class Samples {
  private Samples() {}

  /** Table 7, from lists of columns such as {@code "day date desc; n int"}. */
  public static TableSchema table(String partitionKey, String clusteringKey, String others) {
    Table.Builder table = Table.newBuilder().setName("ks.t").setId(7);
    table.addAllPartitionKey(columns(partitionKey, 1));
    table.addAllClusteringKey(columns(clusteringKey, 1 + table.getPartitionKeyCount()));
    table.addAllColumns(
        columns(others, 1 + table.getPartitionKeyCount() + table.getClusteringKeyCount()));
    return TableSchema.of(table.build());
  }

  private static List<Column> columns(String list, int firstId) {
    List<Column> columns = new ArrayList<>();
    for (String column : Splitter.on(';').trimResults().omitEmptyStrings().split(list)) {
      List<String> words = Splitter.on(' ').splitToList(column);
      columns.add(
          Column.newBuilder()
              .setId(firstId + columns.size())
              .setName(words.get(0))
              .setType(words.get(1))
              .setDescending(words.size() > 2)
              .build());
    }
    return columns;
  }

  public static Value text(String text) {
    return Value.newBuilder().setTextValue(text).build();
  }

  public static Value number(long number) {
    return Value.newBuilder().setIntValue(number).build();
  }

  public static Value blob(byte[] bytes) {
    return Value.newBuilder().setBlobValue(ByteString.copyFrom(bytes)).build();
  }

  public static Value instant(Instant time) {
    return Value.newBuilder()
        .setTimestampValue(
            Timestamp.newBuilder().setSeconds(time.getEpochSecond()).setNanos(time.getNano()))
        .build();
  }

  /** A message from protobuf's text format. */
  public static <T extends Message> T message(Class<T> type, String text) {
    try {
      return TextFormat.parse(text, type);
    } catch (TextFormat.ParseException e) {
      throw new IllegalArgumentException(text, e);
    }
  }

  public static void assertRefused(Reason reason, String says, ThrowingCallable call) {
    assertThatThrownBy(call)
        .hasMessageContaining(says)
        .isInstanceOfSatisfying(
            Refusal.class,
            refusal -> {
              assertThat(refusal.failure().getReason()).isEqualTo(reason);
              assertThat(refusal.failure().getOutcome()).isEqualTo(Outcome.NOT_APPLIED);
            });
  }
}
