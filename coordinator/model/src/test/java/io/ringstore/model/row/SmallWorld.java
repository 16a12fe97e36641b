package io.ringstore.model.row;

import com.google.protobuf.ByteString;
import io.ringstore.model.key.Key;
import io.ringstore.model.key.KeySpan;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import java.util.TreeSet;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;

/** Rows and deletes over so few times, names and keys that ties and overlaps are the rule. */
final class SmallWorld {
  static final int KEYS = 8;
  static final long SECOND = 1_000_000;

  private SmallWorld() {}

  static Key key(int index) {
    return Key.before(7, 42).append(new byte[] {1, 'p', (byte) index});
  }

  static Arbitrary<Version> versions(int longestTtl) {
    return Combinators.combine(
            Arbitraries.longs().between(1, 4),
            Arbitraries.of(-1L, 0L, 1L),
            Arbitraries.longs().between(0, longestTtl))
        .as((timestamp, hash, ttl) -> new Version(timestamp, hash, timestamp + hash + 1, ttl));
  }

  /** Columns 0 to 2 are scalars and 3 is a collection. A cell's value follows from its version. */
  static Arbitrary<Cell> cells() {
    return Combinators.combine(
            Arbitraries.integers().between(0, 6), versions(2), Arbitraries.integers().between(0, 3))
        .as(
            (name, version, kind) -> {
              int column = Math.min(name, 3);
              ByteString element = name > 3 ? ByteString.copyFromUtf8("e".repeat(name - 4)) : null;
              if (kind == 0 || name == 3) {
                return Cell.deleted(
                    column,
                    element,
                    new Version(version.timestamp(), version.hash(), version.stamp(), 0));
              }
              boolean freed = kind == 1 && version.ttlSeconds() > 0;
              return new Cell(
                  column,
                  element,
                  version,
                  false,
                  freed
                      ? null
                      : ByteString.copyFromUtf8("v".repeat((int) version.timestamp() - 1)));
            });
  }

  static Arbitrary<Row> rows() {
    return Combinators.combine(versions(0).injectNull(0.6), cells().list().ofMaxSize(6))
        .as(
            (deletion, cells) -> {
              TreeSet<Cell> named = new TreeSet<>(Cell::compareNames);
              named.addAll(cells);
              return Row.of(deletion, named);
            });
  }

  static Arbitrary<List<RangeDelete>> deletes() {
    Arbitrary<Integer> ends = Arbitraries.integers().between(0, KEYS);
    return Combinators.combine(ends, ends, versions(0))
        .as(
            (a, b, version) ->
                new RangeDelete(new KeySpan(key(Math.min(a, b)), key(Math.max(a, b))), version))
        .list()
        .ofMaxSize(4);
  }

  static Arbitrary<RowSet> rowSets() {
    return Combinators.combine(
            Arbitraries.maps(Arbitraries.integers().between(0, KEYS - 1), rows()).ofMaxSize(4),
            deletes())
        .as(
            (rows, deletes) -> {
              RangeDeletes merged = RangeDeletes.of(deletes);
              List<KeyedRow> visible = new ArrayList<>();
              new TreeMap<>(rows)
                  .forEach(
                      (index, row) ->
                          visible.add(
                              KeyedRow.of(key(index), row.under(merged.covering(key(index))))));
              visible.removeIf(row -> row.row().isEmpty());
              return new RowSet(visible, merged);
            });
  }
}
