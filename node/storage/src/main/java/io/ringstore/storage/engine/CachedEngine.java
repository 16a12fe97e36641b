package io.ringstore.storage.engine;

import com.dynatrace.hash4j.hashing.Hasher64;
import com.dynatrace.hash4j.hashing.Hashing;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An engine with its recently used small entries in front of it. Every write reads its row first,
 * and a lookup here costs two or three cache misses where RocksDB's costs dozens.
 *
 * <p>A commit hides its keys before it begins and shows their new values when it has ended, so the
 * cache never gives a value older than one that a view has already shown. Commits may run at once
 * if they share no key; one with a range delete must run alone.
 */
public final class CachedEngine implements Engine {
  private static final int SHARD_BITS = 4;
  private static final Hasher64 HASH = Hashing.xxh3_64();

  /** Stands for a key with no entry, which is often written next. So an empty value is not kept. */
  private static final byte[] ABSENT = {};

  private final Engine engine;
  private final byte space;
  private final CacheShard[] shards = new CacheShard[1 << SHARD_BITS];

  /** Caches the keys that start with {@code space}, in about {@code bytes} outside the heap. */
  public CachedEngine(Engine engine, byte space, long bytes) {
    this.engine = engine;
    this.space = space;
    Arrays.setAll(shards, i -> new CacheShard(bytes >> SHARD_BITS));
  }

  @Override
  public byte @Nullable [] get(byte[] key) {
    return get(key, true);
  }

  @Override
  public byte @Nullable [] getCached(byte[] key) {
    return get(key, false);
  }

  private byte @Nullable [] get(byte[] key, boolean mayWait) {
    long hash = HASH.hashBytesToLong(key);
    CacheShard shard = shardOf(hash);
    byte[] value = shard.get(hash, key);
    if (value != null) {
      return value.length == 0 ? null : value;
    }
    long ticket = shard.ticket(hash);
    value = mayWait ? engine.get(key) : engine.getCached(key);
    if ((value == null || value.length > 0) && key[0] == space) {
      shard.fill(hash, key, value == null ? ABSENT : value, ticket);
    }
    return value;
  }

  /** If the commit fails, its keys stay hidden for good: nobody knows what they hold. */
  @Override
  public void commit(Batch batch) {
    List<Batch.Edit> edits = batch.edits();
    if (edits.stream().anyMatch(edit -> edit.end() != null)) {
      Arrays.stream(shards).forEach(CacheShard::beginChangeOfAll);
      engine.commit(batch);
      Arrays.stream(shards).forEach(CacheShard::endChangeOfAll);
      return;
    }
    long[] hashes = new long[edits.size()];
    long[] places = new long[edits.size()];
    for (int i = 0; i < hashes.length; i++) {
      byte[] key = edits.get(i).key();
      if (key[0] == space) {
        hashes[i] = HASH.hashBytesToLong(key);
        places[i] = shardOf(hashes[i]).beginChange(hashes[i], key);
      }
    }
    engine.commit(batch);
    for (int i = 0; i < hashes.length; i++) {
      Batch.Edit edit = edits.get(i);
      if (edit.key()[0] == space) {
        byte[] value = edit.value();
        shardOf(hashes[i])
            .endChange(
                hashes[i],
                edit.key(),
                value == null || value.length == 0 || batch.isBulk() ? null : value,
                places[i]);
      }
    }
  }

  @Override
  public View view() {
    return engine.view();
  }

  @Override
  public void reclaim(byte[] from, byte[] to) {
    engine.reclaim(from, to);
  }

  @Override
  public void verify() {
    engine.verify();
  }

  @Override
  public Map<Measure, Long> measure() {
    Map<Measure, Long> measures = new EnumMap<>(Measure.class);
    measures.putAll(engine.measure());
    measures.put(Measure.ROW_CACHE_HITS, Arrays.stream(shards).mapToLong(CacheShard::hits).sum());
    measures.put(
        Measure.ROW_CACHE_MISSES, Arrays.stream(shards).mapToLong(CacheShard::misses).sum());
    return measures;
  }

  @Override
  public void close() {
    engine.close();
  }

  private CacheShard shardOf(long hash) {
    return shards[(int) (hash >>> -SHARD_BITS)];
  }
}
