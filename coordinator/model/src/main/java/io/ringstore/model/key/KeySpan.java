package io.ringstore.model.key;

import com.google.common.collect.Comparators;
import com.google.common.collect.Range;

/** The keys of one table from {@code from}, inclusive, up to {@code to}. */
public record KeySpan(Key from, Key to) {
  public static KeySpan only(Key key) {
    return new KeySpan(key, key.next());
  }

  public static KeySpan startingWith(Key prefix) {
    return new KeySpan(prefix, prefix.pastPrefix());
  }

  /** All keys with tokens from {@code first} to {@code last}, both inclusive. */
  public static KeySpan ofTokens(int table, long first, long last) {
    return new KeySpan(Key.before(table, first), Key.after(table, last));
  }

  public static KeySpan ofTable(int table) {
    return ofTokens(table, Long.MIN_VALUE, Long.MAX_VALUE);
  }

  public static KeySpan of(Range<Key> range) {
    return new KeySpan(range.lowerEndpoint(), range.upperEndpoint());
  }

  public Range<Key> toRange() {
    return Range.closedOpen(from, to);
  }

  /** The greatest token that a key in this span can have. */
  public long lastToken() {
    return to.bytes().length == Key.HEADER_BYTES ? to.token() - 1 : to.token();
  }

  public boolean isEmpty() {
    return !from.isBefore(to);
  }

  public boolean contains(Key key) {
    return !key.isBefore(from) && key.isBefore(to);
  }

  /** The keys in both spans, which may be none. */
  public KeySpan intersect(KeySpan other) {
    return new KeySpan(Comparators.max(from, other.from), Comparators.min(to, other.to));
  }

  /** The part that a read in the given direction has covered when it stops at {@code cut}. */
  public KeySpan upTo(Key cut, boolean reverse) {
    return reverse
        ? new KeySpan(Comparators.max(from, cut), to)
        : new KeySpan(from, Comparators.min(to, cut));
  }

  /** The part that such a read has left. */
  public KeySpan beyond(Key cut, boolean reverse) {
    return upTo(cut, !reverse);
  }
}
