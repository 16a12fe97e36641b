package io.ringstore.cluster.load;

/**
 * What some keys of a keyspace, at and just below a token, cost their replicas.
 *
 * @param onEach bytes or writes, which every replica bears
 * @param onQuorum reads, of which only a quorum hears
 */
public record Load(String keyspace, long token, double onEach, double onQuorum) {
  /** The mean over {@code rf} replicas. */
  public double perReplica(int rf) {
    int quorum = rf / 2 + 1;
    return onEach + onQuorum * quorum / rf;
  }
}
