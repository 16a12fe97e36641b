package io.ringstore.routing.quorum;

import io.ringstore.model.key.Key;
import java.util.List;

/** Hears of the writes that a replica did not confirm. Thread-safe, and never blocks. */
public interface MissedWrites {
  void missed(int member, List<Key> rows);
}
