package io.ringstore.cli.load;

import java.nio.ByteBuffer;
import java.util.SplittableRandom;

/**
 * Makes values that do not compress, and that prove which write they came from.
 *
 * <pre>value := (version xor noise):8 | noise   (noise is pseudo-random, from key and version)
 * </pre>
 */
public final class Payloads {
  static final int MIN_BYTES = 16;

  /** What {@link #versionOf} gives for bytes that no write of the key had. */
  public static final int FOREIGN = -1;

  private Payloads() {}

  public static byte[] make(long key, int version, int size) {
    long head = version ^ new SplittableRandom(key).nextLong();
    ByteBuffer value = ByteBuffer.allocate(size).putLong(head);
    SplittableRandom noise = new SplittableRandom(head);
    while (value.remaining() >= Long.BYTES) {
      value.putLong(noise.nextLong());
    }
    for (long rest = noise.nextLong(); value.hasRemaining(); rest >>>= Byte.SIZE) {
      value.put((byte) rest);
    }
    return value.array();
  }

  public static int versionOf(long key, ByteBuffer value, int size) {
    if (value.remaining() != size) {
      return FOREIGN;
    }
    int version = (int) (value.getLong(value.position()) ^ new SplittableRandom(key).nextLong());
    return version > 0 && value.equals(ByteBuffer.wrap(make(key, version, size)))
        ? version
        : FOREIGN;
  }
}
