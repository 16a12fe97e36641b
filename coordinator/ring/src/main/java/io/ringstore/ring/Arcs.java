package io.ringstore.ring;

/** Converts between distances in tokens, which wrap, and fractions of the ring. */
final class Arcs {
  private Arcs() {}

  /** The fraction of the ring in {@code (start, end]}: all of it if the two are equal. */
  static double fraction(long start, long end) {
    long distance = end - start;
    return distance > 0 ? distance * 0x1p-64 : 1 + distance * 0x1p-64;
  }

  /** The token that lies a fraction of the ring, in [0, 1), after {@code start}. */
  static long advance(long start, double fraction) {
    return start + ((long) (fraction * 0x1p63) << 1);
  }
}
