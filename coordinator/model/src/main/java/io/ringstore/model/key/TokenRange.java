package io.ringstore.model.key;

import org.jspecify.annotations.Nullable;

/** The tokens from {@code first} to {@code last}, both inclusive. It never wraps. */
public record TokenRange(long first, long last) {
  public static final TokenRange ALL = new TokenRange(Long.MIN_VALUE, Long.MAX_VALUE);

  public static TokenRange of(KeySpan span) {
    return new TokenRange(span.from().token(), span.lastToken());
  }

  /** Its share of all tokens. */
  public double share() {
    return ((double) last - (double) first + 1) / 0x1p64;
  }

  public KeySpan keys(int table) {
    return KeySpan.ofTokens(table, first, last);
  }

  /**
   * Which of {@code parts} equal parts holds {@code token}. The last parts may be short or empty.
   */
  public int partOf(long token, int parts) {
    return parts == 1 ? 0 : (int) Long.divideUnsigned(token - first, width(parts));
  }

  /** Part {@code index} of {@code parts}, or null if the range is too narrow to have it. */
  public @Nullable TokenRange part(int index, int parts) {
    int lastPart = partOf(last, parts);
    if (index > lastPart) {
      return null;
    }
    long start = first + index * width(parts);
    return new TokenRange(start, index == lastPart ? last : start + width(parts) - 1);
  }

  private long width(int parts) {
    return Long.divideUnsigned(last - first, parts) + 1;
  }
}
