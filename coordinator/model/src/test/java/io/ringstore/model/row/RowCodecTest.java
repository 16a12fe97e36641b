package io.ringstore.model.row;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import com.google.protobuf.ByteString;
import io.ringstore.model.key.Key;
import io.ringstore.model.key.KeySpan;
import io.ringstore.model.key.TokenRange;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;

/** A failure of a pinned value means that stored data would no longer be read as it was written. */
class RowCodecTest {
  private static final Version PLAIN = new Version(0x20, 0x0102030405060708L, 0x20, 0);
  private static final Version EXPIRING = new Version(0x30, -1, 0x33, 300);
  private static final Row ROW =
      Row.of(
          new Version(0x10, 9, 0x0F, 0),
          List.of(
              Cell.of(Cell.LIVENESS, null, PLAIN, ByteString.EMPTY),
              Cell.of(2, null, PLAIN, ByteString.copyFromUtf8("hi")),
              new Cell(3, null, EXPIRING, false, null),
              Cell.deleted(200, null, PLAIN),
              Cell.of(200, ByteString.copyFromUtf8("k"), EXPIRING, ByteString.copyFromUtf8("v"))));

  @Provide
  Arbitrary<Row> rows() {
    return SmallWorld.rows();
  }

  @Property(seed = "1")
  void aRowComesBackAndNoPartOfItPassesForOne(@ForAll("rows") Row row) {
    byte[] bytes = RowCodec.encode(row);

    assertThat(RowCodec.decode(bytes)).isEqualTo(row);
    for (int length : new int[] {0, 4, bytes.length / 2, bytes.length - 1, bytes.length + 1}) {
      assertThatIllegalArgumentException()
          .isThrownBy(() -> RowCodec.decode(Arrays.copyOf(bytes, length)));
    }
  }

  @Property(seed = "2", tries = 50)
  void aRowOfManyVersionsComesBack(@ForAll long timestamp, @ForAll long stamp) {
    Row row =
        Row.of(
            null,
            IntStream.range(0, 200)
                .mapToObj(
                    i ->
                        Cell.of(
                            i,
                            null,
                            new Version(timestamp, i % 70, stamp, i % 2),
                            ByteString.copyFrom(new byte[i])))
                .toList());

    assertThat(RowCodec.decode(RowCodec.encode(row))).isEqualTo(row);
  }

  @Test
  void theDiskFormatOfARowIsPinned() {
    String bytes =
        """
        01 48000000
        03 1000000000000000 0900000000000000 01 00
           2000000000000000 0807060504030201 00 00
           3000000000000000 ffffffffffffffff 06 ac02
        01
        05 00 04  02 04  03 08  c801 05  c801 0a 01 6b
        01  03 6869  00  02 76
        """
            .replaceAll("\\s", "");

    assertThat(HexFormat.of().formatHex(RowCodec.encode(ROW))).isEqualTo(bytes);
    assertThat(RowCodec.decode(HexFormat.of().parseHex(bytes))).isEqualTo(ROW);
  }

  @Test
  void hashesArePinned() {
    Key key = SmallWorld.key(1);
    RangeDelete delete = new RangeDelete(new KeySpan(key, SmallWorld.key(2)), PLAIN);
    Row draft = Row.of(new Version(5, 0, 5, 0), List.of());
    long mutationHash =
        RowSet.ofMutation(new TreeMap<>(Map.of(key, draft)), List.of())
            .rows()
            .get(0)
            .row()
            .deletion
            .hash();

    assertThat(
            List.of(
                KeyedRow.of(key, ROW).hash(),
                delete.hash(),
                mutationHash,
                Marks.of(List.of(new TokenRange(1, 2)), 3).hash()))
        .containsExactly(
            8395935646720126396L,
            3977186133599524957L,
            -7260596628942969786L,
            -4891206557697969169L);
  }

  @Test
  void aLaterFormatIsRefused() {
    byte[] bytes = RowCodec.encode(ROW);
    bytes[0] = 2;

    assertThatIllegalArgumentException()
        .isThrownBy(() -> RowCodec.decode(bytes))
        .withMessage("unknown row format");
  }
}
