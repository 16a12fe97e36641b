package io.ringstore.model.row;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringstore.model.key.Key;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class MergeTest {
  private static final Key KEY = SmallWorld.key(0);

  @Provide
  Arbitrary<Row> rows() {
    return SmallWorld.rows();
  }

  @Provide
  Arbitrary<RowSet> rowSets() {
    return SmallWorld.rowSets();
  }

  @Provide
  Arbitrary<List<RangeDelete>> deletes() {
    return SmallWorld.deletes();
  }

  @Property(seed = "1", tries = 3000)
  void rowsMergeInAnyOrderAndAnyNumberOfTimes(
      @ForAll("rows") Row a, @ForAll("rows") Row b, @ForAll("rows") Row c) {
    assertSame(a.merge(b), b.merge(a));
    assertSame(a.merge(b).merge(c), a.merge(b.merge(c)));
    assertSame(a.merge(RowCodec.decode(RowCodec.encode(a))), a);
    assertSame(a.merge(b).merge(a), a.merge(b));
  }

  /** The laws alone would also hold for a merge that kept the oldest, or nothing. */
  @Property(seed = "2", tries = 1000)
  void aMergeKeepsTheNewestCellsThatNoDeleteHides(@ForAll("rows") Row a, @ForAll("rows") Row b) {
    List<Cell> all = Stream.concat(Arrays.stream(a.cells), Arrays.stream(b.cells)).toList();
    long deletedAt =
        Stream.of(a.deletion, b.deletion)
            .filter(Objects::nonNull)
            .mapToLong(Version::timestamp)
            .max()
            .orElse(0);
    Comparator<Cell> byWrite =
        Comparator.comparingLong((Cell cell) -> cell.version().timestamp())
            .thenComparingLong(cell -> cell.version().hash());
    List<Cell> expected =
        all.stream()
            .filter(cell -> cell.version().timestamp() > deletedAt)
            .filter(
                cell ->
                    all.stream()
                        .noneMatch(
                            other ->
                                other.column() == cell.column()
                                    && (other.element() == null
                                        || other.element().equals(cell.element()))
                                    && byWrite.compare(other, cell) > 0))
            .toList();

    Cell[] merged = a.merge(b).cells;
    assertThat(expected).containsAll(Arrays.asList(merged));
    assertThat(expected)
        .allMatch(cell -> Arrays.binarySearch(merged, cell, Cell::compareNames) >= 0);
  }

  @Property(seed = "3")
  void freeingChangesNeitherTheHashNorWhatAMergeHashesTo(
      @ForAll("rows") Row a, @ForAll("rows") Row b) {
    long now = SmallWorld.SECOND + 3;
    Row freed = a.freed(now);

    assertThat(hash(freed)).isEqualTo(hash(a));
    assertThat(hash(freed.merge(b))).isEqualTo(hash(a.merge(b)));
    assertThat(freed.cells).allMatch(cell -> cell.value() == null || cell.version().expiry() > now);
    assertThat(freed.isLive(now)).isEqualTo(a.isLive(now));
    assertSame(freed.merge(a), freed);
  }

  @Property(seed = "4")
  void rowsThatDifferInMoreThanFreeingHashDifferently(
      @ForAll("rows") Row a, @ForAll("rows") Row b) {
    long afterAll = 10 * SmallWorld.SECOND;

    assertThat(hash(a.merge(b)) == hash(a))
        .isEqualTo(a.merge(b).freed(afterAll).equals(a.freed(afterAll)));
  }

  @Property(seed = "5")
  void rangeDeletesMergeToTheSamePieces(
      @ForAll("deletes") List<RangeDelete> x,
      @ForAll("deletes") List<RangeDelete> y,
      @ForAll("deletes") List<RangeDelete> z) {
    RangeDeletes a = RangeDeletes.of(x);
    RangeDeletes b = RangeDeletes.of(y);
    RangeDeletes c = RangeDeletes.of(z);

    assertThat(merge(a, b).pieces()).isEqualTo(merge(b, a).pieces());
    assertThat(merge(merge(a, b), c).pieces()).isEqualTo(merge(a, merge(b, c)).pieces());
    assertThat(merge(a, a).pieces()).isEqualTo(a.pieces());
    for (int i = 0; i <= SmallWorld.KEYS; i++) {
      Key key = SmallWorld.key(i);
      Optional<Version> newest =
          Stream.concat(x.stream(), y.stream())
              .filter(delete -> delete.span().contains(key))
              .map(RangeDelete::version)
              .max(Comparator.naturalOrder());
      assertThat(merge(a, b).covering(key)).isEqualTo(newest.orElse(null));
    }
  }

  @Property(seed = "6")
  void rowSetsMergeInAnyOrderAndAnyNumberOfTimes(
      @ForAll("rowSets") RowSet a, @ForAll("rowSets") RowSet b, @ForAll("rowSets") RowSet c) {
    assertSame(a.merge(b), b.merge(a));
    assertSame(a.merge(b).merge(c), a.merge(b.merge(c)));
    assertSame(a.merge(RowSet.of(a.toMessage())), a);
  }

  private static RangeDeletes merge(RangeDeletes a, RangeDeletes b) {
    return RangeDeletes.of(Stream.concat(a.pieces().stream(), b.pieces().stream()).toList());
  }

  private static long hash(Row row) {
    return KeyedRow.of(KEY, row).hash();
  }

  private static void assertSame(Row actual, Row expected) {
    assertThat(actual).isEqualTo(expected);
    assertThat(RowCodec.encode(actual)).isEqualTo(RowCodec.encode(expected));
    assertThat(hash(actual)).isEqualTo(hash(expected));
  }

  private static void assertSame(RowSet actual, RowSet expected) {
    assertThat(actual.toMessage()).isEqualTo(expected.toMessage());
    assertThat(actual.hashes()).isEqualTo(expected.hashes());
  }
}
