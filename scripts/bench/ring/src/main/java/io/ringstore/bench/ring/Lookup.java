package io.ringstore.bench.ring;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.ringstore.ring.ConsistentHash;
import io.ringstore.ring.Murmur3;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/**
 * {@link ConsistentHash} against the usual ring, a {@link TreeMap} from token to node. Both have
 * the same tokens, hash function and keys.
 */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Warmup(iterations = 3, time = 500, timeUnit = TimeUnit.MILLISECONDS)
@Measurement(iterations = 5, time = 500, timeUnit = TimeUnit.MILLISECONDS)
@Fork(value = 3, jvmArgs = "-XX:+UseSerialGC")
public class Lookup {
  private static final int NODES = 100;
  private static final int VNODES = 256;

  /** Too many for the branch predictor to learn, and a power of two. */
  private static final int KEYS = 1 << 16;

  private final ConsistentHash<String> ring = new ConsistentHash<>(VNODES);
  private final TreeMap<Long, String> tree = new TreeMap<>();
  private final String[] texts = new String[KEYS];
  private final byte[][] bytes = new byte[KEYS][];
  private final long[] tokens = new long[KEYS];
  private int position;

  @Setup
  public void fill() {
    List<String> nodes = IntStream.rangeClosed(1, NODES).mapToObj(i -> "node" + i).toList();
    ring.addNodes(nodes);
    for (String node : nodes) {
      for (int i = 0; i < VNODES; i++) {
        tree.put(Murmur3.token(node + "#" + i), node);
      }
    }
    Random random = new Random(1);
    for (int i = 0; i < KEYS; i++) {
      texts[i] = String.format(Locale.ROOT, "user:%011d", random.nextInt(Integer.MAX_VALUE));
      bytes[i] = texts[i].getBytes(UTF_8);
      tokens[i] = Murmur3.token(bytes[i]);
      if (!inTree(tokens[i]).equals(ring.getNode(texts[i]))) {
        throw new IllegalStateException("the two rings disagree on " + texts[i]);
      }
    }
    // Packs the tree's entries together, as they would be in a process that has run for a while.
    System.gc();
  }

  @Benchmark
  public @Nullable String tokenInRing() {
    return ring.getNodeAt(tokens[next()]);
  }

  @Benchmark
  public String tokenInTreeMap() {
    return inTree(tokens[next()]);
  }

  @Benchmark
  public @Nullable String bytesInRing() {
    return ring.getNode(bytes[next()]);
  }

  @Benchmark
  public String bytesInTreeMap() {
    return inTree(Murmur3.token(bytes[next()]));
  }

  @Benchmark
  public @Nullable String stringInRing() {
    return ring.getNode(texts[next()]);
  }

  @Benchmark
  public String stringInTreeMap() {
    return inTree(Murmur3.token(texts[next()]));
  }

  private String inTree(long token) {
    Map.Entry<Long, String> entry = tree.ceilingEntry(token);
    return (entry == null ? tree.firstEntry() : entry).getValue();
  }

  private int next() {
    return position++ & (KEYS - 1);
  }
}
