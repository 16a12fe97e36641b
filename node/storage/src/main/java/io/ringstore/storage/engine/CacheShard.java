package io.ringstore.storage.engine;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * One share of a {@link CachedEngine}: entries in a ring of off-heap chunks, the oldest overwritten
 * first, under a four-way index. It holds no objects, so rewriting rows costs the collector
 * nothing. Thread-safe.
 *
 * <pre>
 * entry := key length:2 | value length:2 | room for it:2 | key | value     never across two chunks
 * slot  := 16 bits of the key's hash | place:48            0 if free
 * </pre>
 *
 * A place counts bytes from the ring's first use, so it shows whether it has been overwritten.
 */
final class CacheShard {
  private static final int CHUNK_BYTES = 1 << 16;
  private static final int LARGEST_ENTRY_BYTES = CHUNK_BYTES / 8;
  private static final int HEADER_BYTES = 6;
  private static final int BYTES_PER_SLOT = 128;
  private static final int WAYS = 4;
  private static final int STRIPES = 256;
  private static final long PLACE_MASK = (1L << 48) - 1;
  private static final long NOWHERE = 0;
  private static final long NO_TICKET = -1;

  private final @Nullable ByteBuffer[] chunks;
  private final long capacity;
  private final int bucketMask;
  private long[] slots = new long[0];

  /**
   * The next place to write. It starts one lap in, so that {@link #NOWHERE} is always overwritten.
   */
  private long head;

  // By stripe of keys: commits under way, and how many have begun. A value that was read from the
  // engine while either moved may be out of date.
  private final int[] changing = new int[STRIPES];
  private final int[] begun = new int[STRIPES];

  private long hits;
  private long misses;

  CacheShard(long bytes) {
    chunks = new ByteBuffer[(int) Math.max(2, bytes / CHUNK_BYTES)];
    capacity = (long) chunks.length * CHUNK_BYTES;
    bucketMask = Integer.highestOneBit((int) (capacity / BYTES_PER_SLOT / WAYS)) * 2 - 1;
    head = capacity + CHUNK_BYTES;
  }

  synchronized byte @Nullable [] get(long hash, byte[] key) {
    int slot = find(hash, key);
    if (slot < 0) {
      misses++;
      return null;
    }
    hits++;
    long place = slots[slot] & PLACE_MASK;
    ByteBuffer chunk = chunkAt(place);
    byte[] value = new byte[chunk.getChar(offset(place) + 2)];
    chunk.get(offset(place) + HEADER_BYTES + key.length, value);
    return value;
  }

  synchronized long hits() {
    return hits;
  }

  synchronized long misses() {
    return misses;
  }

  /** Take it before reading the engine, and show it to {@link #fill}. */
  synchronized long ticket(long hash) {
    return changing[stripe(hash)] > 0 ? NO_TICKET : Integer.toUnsignedLong(begun[stripe(hash)]);
  }

  synchronized void fill(long hash, byte[] key, byte[] value, long ticket) {
    if (ticket != NO_TICKET && ticket == ticket(hash) && find(hash, key) < 0) {
      put(hash, key, value, NOWHERE);
    }
  }

  /** Hides a key until {@link #endChange}, and returns where it was. */
  synchronized long beginChange(long hash, byte[] key) {
    changing[stripe(hash)]++;
    begun[stripe(hash)]++;
    return remove(hash, key);
  }

  /** {@code value} is null for a delete. It goes back where the key was if there is room. */
  synchronized void endChange(long hash, byte[] key, byte @Nullable [] value, long place) {
    changing[stripe(hash)]--;
    remove(hash, key); // A batch may change a key twice.
    if (value != null) {
      put(hash, key, value, place);
    }
  }

  synchronized void beginChangeOfAll() {
    for (int stripe = 0; stripe < STRIPES; stripe++) {
      changing[stripe]++;
      begun[stripe]++;
    }
    Arrays.fill(slots, 0);
  }

  synchronized void endChangeOfAll() {
    Arrays.setAll(changing, stripe -> changing[stripe] - 1);
  }

  @CanIgnoreReturnValue
  private long remove(long hash, byte[] key) {
    int slot = find(hash, key);
    if (slot < 0) {
      return NOWHERE;
    }
    long place = slots[slot] & PLACE_MASK;
    slots[slot] = 0;
    return place;
  }

  private void put(long hash, byte[] key, byte[] value, long oldPlace) {
    if ((long) HEADER_BYTES + key.length + value.length > LARGEST_ENTRY_BYTES) {
      return;
    }
    boolean fits =
        isIntact(oldPlace) && chunkAt(oldPlace).getChar(offset(oldPlace) + 4) >= value.length;
    // An entry that has outgrown its room will likely grow again.
    int room = value.length + (oldPlace == NOWHERE ? 0 : value.length / 8);
    long place = fits ? oldPlace : allocate(HEADER_BYTES + key.length + room);
    int at = offset(place);
    if (!fits) {
      chunkAt(place).putChar(at + 4, (char) room);
    }
    chunkAt(place)
        .putChar(at, (char) key.length)
        .putChar(at + 2, (char) value.length)
        .put(at + HEADER_BYTES, key)
        .put(at + HEADER_BYTES + key.length, value);
    int first = bucket(hash);
    int oldest = first;
    for (int slot = first + 1; slot < first + WAYS; slot++) {
      oldest = (slots[slot] & PLACE_MASK) < (slots[oldest] & PLACE_MASK) ? slot : oldest;
    }
    slots[oldest] = tag(hash) | place;
  }

  private long allocate(int bytes) {
    if (offset(head) + bytes > CHUNK_BYTES) {
      head += CHUNK_BYTES - offset(head);
    }
    int index = (int) (head / CHUNK_BYTES % chunks.length);
    if (chunks[index] == null) {
      chunks[index] = ByteBuffer.allocateDirect(CHUNK_BYTES);
    }
    if (slots.length == 0) {
      slots = new long[(bucketMask + 1) * WAYS];
    }
    head += bytes;
    return head - bytes;
  }

  private int find(long hash, byte[] key) {
    for (int slot = bucket(hash), end = Math.min(slot + WAYS, slots.length); slot < end; slot++) {
      long place = slots[slot] & PLACE_MASK;
      if ((slots[slot] & ~PLACE_MASK) == tag(hash)
          && isIntact(place)
          && holds(chunkAt(place), offset(place), key)) {
        return slot;
      }
    }
    return -1;
  }

  private static boolean holds(ByteBuffer chunk, int offset, byte[] key) {
    if (chunk.getChar(offset) != key.length) {
      return false;
    }
    for (int i = 0; i < key.length; i++) {
      if (chunk.get(offset + HEADER_BYTES + i) != key[i]) {
        return false;
      }
    }
    return true;
  }

  /**
   * Once places outgrow their 48 bits, after 256 TiB, nothing looks intact and the cache is off.
   */
  private boolean isIntact(long place) {
    return head - place <= capacity;
  }

  private ByteBuffer chunkAt(long place) {
    return requireNonNull(chunks[(int) (place / CHUNK_BYTES % chunks.length)]);
  }

  private static int offset(long place) {
    return (int) (place & (CHUNK_BYTES - 1));
  }

  private int bucket(long hash) {
    return ((int) hash & bucketMask) * WAYS;
  }

  private static long tag(long hash) {
    return hash << 16 & ~PLACE_MASK;
  }

  private static int stripe(long hash) {
    return (int) (hash >>> 48) & (STRIPES - 1);
  }
}
