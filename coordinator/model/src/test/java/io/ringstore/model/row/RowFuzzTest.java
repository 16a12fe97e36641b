package io.ringstore.model.row;

import static io.ringstore.model.Samples.message;
import static io.ringstore.model.Samples.table;
import static io.ringstore.model.Samples.text;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import com.google.protobuf.InvalidProtocolBufferException;
import io.ringstore.fuzz.Fuzzer;
import io.ringstore.model.key.Key;
import io.ringstore.model.key.TokenRange;
import io.ringstore.model.request.Mutation;
import io.ringstore.model.request.RowPresenter;
import io.ringstore.model.schema.TableSchema;
import io.ringstore.peer.v1.TimeSteps;
import io.ringstore.v1.MutateRequest;
import io.ringstore.v1.Projection;
import java.util.List;
import org.junit.jupiter.api.Test;

class RowFuzzTest {
  private static final long NOW = 1_800_000_000_000_000L;
  private static final TableSchema TABLE =
      table("p text", "", "t text; n int; d decimal; s set<text>; m map<decimal,date>");
  private static final Key KEY = TABLE.keys().partition(List.of(text("p")));

  private static final Row SCALARS =
      row(
          NOW - 3,
          """
          put { columns { key: 't' value { text_value: 'é' } }
                columns { key: 'n' value { int_value: 7 } }
                columns { key: 'd' value { decimal_value: '-1.5' } } ttl_seconds: 5 }
          """);
  private static final Row COLLECTIONS =
      row(
          NOW - 2,
          """
          put { columns { key: 's' value { set_value {
                  elements { text_value: 'a' } elements { text_value: 'b' } } } }
                columns { key: 'm' value { map_value { entries {
                  key { decimal_value: '25' } value { date_value: '2027-01-04' } } } } } }
          """);
  private static final Row ALL =
      row(NOW - 4, "delete {}")
          .merge(SCALARS)
          .merge(COLLECTIONS)
          .merge(row(NOW - 1, "delete_cells { columns: 'n' }"));

  private final Fuzzer rows =
      Fuzzer.of(
              Lists.transform(
                  List.of(Row.EMPTY, SCALARS, COLLECTIONS, ALL, ALL.freed(NOW + 9_000_000)),
                  RowCodec::encode))
          .allowing(IllegalArgumentException.class, "unknown row format|malformed [a-z]+");

  @Test
  void aDecodedRowKeepsTheLawsOfTheMerge() {
    rows.run(
        10_000,
        input -> {
          Row row = RowCodec.decode(input);
          assertThat(RowCodec.decode(RowCodec.encode(row))).isEqualTo(row);
          assertThat(row.merge(Row.EMPTY)).isSameAs(row);
          Row merged = row.merge(ALL);
          assertThat(ALL.merge(row)).isEqualTo(merged);
          assertThat(merged.merge(row)).isEqualTo(merged);
          Row tidy = merged.within(TABLE).freed(NOW).purged(NOW - 2);
          assertThat(RowCodec.decode(RowCodec.encode(tidy))).isEqualTo(tidy);
        });
  }

  @Test
  void aDecodedRowCanBePresented() {
    Projection times = Projection.newBuilder().setCellTimes(true).build();
    rows.run(
        10_000,
        input -> {
          KeyedRow stored = KeyedRow.wrap(KEY, input);
          io.ringstore.v1.Row shown = new RowPresenter(TABLE, times, NOW).present(stored);
          assertThat(shown != null).isEqualTo(stored.row().isLive(NOW));
        });
  }

  /** Repair hashes rows without decoding them. */
  @Test
  void bytesThatWereNeverDecodedCanBeHashed() {
    rows.run(2_000, input -> KeyedRow.wrap(KEY, input).hash());
  }

  @Test
  void decodedMarksGiveEachTokenOneTime() {
    Marks marks =
        Marks.of(List.of(new TokenRange(-9, 2), new TokenRange(5, 7)), NOW)
            .max(Marks.of(List.of(new TokenRange(0, Long.MAX_VALUE)), 3));
    Fuzzer.of(List.of(marks.toMessage().toByteArray()))
        .allowing(InvalidProtocolBufferException.class, ".+")
        .allowing(IllegalArgumentException.class, "malformed marks")
        .run(
            2_000,
            input -> {
              TimeSteps steps = TimeSteps.parseFrom(input);
              Marks decoded = Marks.of(steps);
              for (int i = 0; i < steps.getEndsCount(); i++) {
                assertThat(decoded.at(steps.getEnds(i))).isEqualTo(steps.getMicros(i));
              }
              assertThat(decoded.max(marks)).isEqualTo(marks.max(decoded));
            });
  }

  private static Row row(long stamp, String operation) {
    MutateRequest request = message(MutateRequest.class, "operations { " + operation + " }");
    RowSet written = Mutation.compile(TABLE, KEY, request, stamp);
    return written.rows().isEmpty()
        ? Row.EMPTY.deletedAt(written.deletes().covering(KEY))
        : written.rows().get(0).row();
  }
}
