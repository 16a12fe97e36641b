package io.ringstore.fuzz;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;

/** Makes inputs: mostly valid encodings with a few edits, and some noise. */
final class Damage {
  /** The edges of bytes, fixed-size numbers and varints, where lengths and counts go wrong. */
  private static final List<byte[]> EDGES =
      Stream.of(
              "00",
              "01",
              "7f",
              "80",
              "ff",
              "ffff",
              "00000000",
              "7fffffff",
              "ffffff7f",
              "80000000",
              "ffffffff",
              "ffffff07",
              "ffffffff07",
              "8080808008",
              "ffffffff0f",
              "7fffffffffffffff",
              "8000000000000000",
              "ffffffffffffffffff01")
          .map(HexFormat.of()::parseHex)
          .toList();

  private final List<byte[]> samples;
  private final SplittableRandom random;

  Damage(List<byte[]> samples, long seed) {
    this.samples = samples;
    this.random = new SplittableRandom(seed);
  }

  byte[] next() {
    if (random.nextInt(10) == 0) {
      return noise(random.nextInt(64));
    }
    byte[] bytes = any(samples);
    do {
      bytes = edit(bytes);
    } while (random.nextBoolean());
    return bytes;
  }

  private byte[] edit(byte[] bytes) {
    int at = random.nextInt(bytes.length + 1);
    byte old = at < bytes.length ? bytes[at] : 0;
    byte[] edge = any(EDGES);
    return switch (random.nextInt(10)) {
      case 0 -> splice(bytes, at, 1, (byte) (old ^ (1 << random.nextInt(8))));
      case 1 -> splice(bytes, at, 1, (byte) (old + random.nextInt(-4, 5)));
      case 2 -> splice(bytes, at, 1, noise(1));
      case 3 -> splice(bytes, at, 1, edge);
      case 4 -> splice(bytes, at, edge.length, edge);
      case 5 -> splice(bytes, at, 1 + random.nextInt(8));
      case 6 -> splice(bytes, at, 0, noise(1 + random.nextInt(4)));
      case 7 -> splice(bytes, at, 0, piece(any(samples)));
      case 8 -> splice(bytes, at, bytes.length, piece(any(samples)));
      default -> Arrays.copyOf(bytes, at);
    };
  }

  /** A copy with {@code added} in place of up to {@code removed} bytes. */
  private static byte[] splice(byte[] bytes, int at, int removed, byte... added) {
    int rest = Math.max(0, bytes.length - at - removed);
    return ByteBuffer.allocate(at + added.length + rest)
        .put(bytes, 0, at)
        .put(added)
        .put(bytes, bytes.length - rest, rest)
        .array();
  }

  private byte[] piece(byte[] bytes) {
    int from = random.nextInt(bytes.length + 1);
    return Arrays.copyOfRange(bytes, from, random.nextInt(from, bytes.length + 1));
  }

  private byte[] noise(int length) {
    byte[] bytes = new byte[length];
    random.nextBytes(bytes);
    return bytes;
  }

  private byte[] any(List<byte[]> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
