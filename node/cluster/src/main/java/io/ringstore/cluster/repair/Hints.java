package io.ringstore.cluster.repair;

import io.ringstore.model.key.Key;
import io.ringstore.routing.quorum.MissedWrites;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * The rows that other replicas are known to have missed. A hint is only a key, so a late one can
 * bring nothing back. Hints live in memory and are capped: repair covers the rest. Thread-safe.
 */
public final class Hints implements MissedWrites {
  private static final long KEY_BYTES = 16 << 20;

  private final int limit;
  private final Map<Integer, Set<Key>> byMember = new TreeMap<>();
  private volatile int count;
  private long bytes;

  public Hints(int limit) {
    this.limit = limit;
  }

  public int count() {
    return count;
  }

  @Override
  public void missed(int member, List<Key> rows) {
    if (count < limit) {
      add(member, rows);
    }
  }

  private synchronized void add(int member, List<Key> rows) {
    Set<Key> keys = byMember.computeIfAbsent(member, unused -> new LinkedHashSet<>());
    for (Key key : rows) {
      if (count < limit && bytes < KEY_BYTES && keys.add(key)) {
        count++;
        bytes += key.bytes().length;
      }
    }
  }

  synchronized List<Integer> members() {
    byMember.values().removeIf(Set::isEmpty);
    return List.copyOf(byMember.keySet());
  }

  /** Removes and returns a member's oldest hints. */
  synchronized List<Key> take(int member, int most) {
    List<Key> taken = new ArrayList<>();
    for (Iterator<Key> keys = byMember.getOrDefault(member, Set.of()).iterator();
        keys.hasNext() && taken.size() < most;
        keys.remove()) {
      Key key = keys.next();
      taken.add(key);
      count--;
      bytes -= key.bytes().length;
    }
    return taken;
  }
}
