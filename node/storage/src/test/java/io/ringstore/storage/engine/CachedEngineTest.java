package io.ringstore.storage.engine;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.primitives.Ints;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CachedEngineTest {
  private static final int KEYS = 3_000;

  @TempDir Path directory;

  @Test
  void itGivesWhatTheEngineHoldsThroughEvictionsAndRangeDeletes() {
    Random random = new Random(1);
    try (Engine rocks = RocksEngine.open(directory, new RocksEngine.Sizes(1 << 20, 8 << 20))) {
      Engine cached = new CachedEngine(rocks, (byte) 'r', 0);
      for (int round = 0; round < 400; round++) {
        Batch batch = new Batch();
        for (int i = 0; i < 50; i++) {
          byte[] value = new byte[random.nextBoolean() ? 900 : random.nextInt(10_000)];
          random.nextBytes(value);
          byte[] key = key(random.nextInt(random.nextBoolean() ? 20 : KEYS));
          batch = random.nextInt(10) == 0 ? batch.delete(key) : batch.put(key, value);
        }
        batch.setBulk(round % 5 == 0);
        cached.commit(round % 97 == 96 ? batch.deleteRange(key(10), key(500)) : batch);
        for (int i = 0; i < 100; i++) {
          byte[] key = key(random.nextInt(random.nextBoolean() ? 20 : KEYS));
          assertThat(Arrays.equals(cached.get(key), rocks.get(key))).as("round %s", round).isTrue();
        }
      }
    }
  }

  @Test
  void itNeverGivesLessThanTheEngineHasAlreadyShown() {
    try (Engine rocks = RocksEngine.open(directory, new RocksEngine.Sizes(1 << 20, 8 << 20))) {
      Engine cached = new CachedEngine(rocks, (byte) 'r', 0);
      cached.commit(new Batch().put(key(0), Ints.toByteArray(0)));
      CompletableFuture<?> writer =
          CompletableFuture.runAsync(
              () ->
                  IntStream.range(1, 1_000)
                      .forEach(i -> cached.commit(new Batch().put(key(0), Ints.toByteArray(i)))));
      int behind = 0;
      while (!writer.isDone()) {
        int shown = Ints.fromByteArray(rocks.get(key(0)));
        behind += Ints.fromByteArray(cached.get(key(0))) < shown ? 1 : 0;
      }

      writer.join();
      assertThat(behind).isZero();
      assertThat(Ints.fromByteArray(cached.get(key(0)))).isEqualTo(999);
    }
  }

  private static byte[] key(int number) {
    return ByteBuffer.allocate(5).put((byte) 'r').putInt(number).array();
  }
}
