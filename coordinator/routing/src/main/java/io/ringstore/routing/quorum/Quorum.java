package io.ringstore.routing.quorum;

import com.google.common.primitives.Ints;
import io.ringstore.model.failure.Refusal;
import io.ringstore.model.metadata.Metadata;
import io.ringstore.routing.peer.ClusterView;
import io.ringstore.v1.Consistency;
import io.ringstore.v1.Reason;
import java.util.Arrays;
import java.util.Locale;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Which sets of a range's replicas meet a consistency level. Immutable.
 *
 * <p>A set of replicas is a bit mask over their positions. The level is a list of groups, each with
 * a number of its members that must answer: one group of all for QUORUM, one for each data centre
 * for EACH_QUORUM.
 */
public final class Quorum {
  private record Group(long members, int required, String where) {
    boolean isMetBy(long replicas) {
      return Long.bitCount(replicas & members) >= required;
    }
  }

  private final Consistency level;
  private final int[] replicas;
  private final Group[] groups;

  private Quorum(Consistency level, int[] replicas, Group... groups) {
    this.level = level;
    this.replicas = replicas;
    this.groups = groups;
  }

  /** The level as the member {@code self} means it. Throws {@link Refusal} if it cannot apply. */
  public static Quorum of(Consistency level, int[] replicas, Metadata metadata, int self) {
    long all = (1L << replicas.length) - 1;
    return switch (level) {
      case CONSISTENCY_UNSPECIFIED, QUORUM ->
          new Quorum(Consistency.QUORUM, replicas, majority(all, ""));
      case ONE -> new Quorum(level, replicas, new Group(all, 1, ""));
      case ALL -> new Quorum(level, replicas, new Group(all, replicas.length, ""));
      case LOCAL_ONE, LOCAL_QUORUM -> {
        String dc = metadata.member(self).getDc();
        Group local = majorityIn(dc, replicas, metadata);
        if (local.members == 0) {
          throw new Refusal(
              Reason.INVALID_REQUEST,
              "%s cannot be met: the keyspace has no replicas in data centre %s",
              level,
              dc);
        }
        yield new Quorum(
            level,
            replicas,
            level == Consistency.LOCAL_ONE ? new Group(local.members, 1, local.where) : local);
      }
      case EACH_QUORUM ->
          new Quorum(
              level,
              replicas,
              Arrays.stream(replicas)
                  .mapToObj(member -> metadata.member(member).getDc())
                  .distinct()
                  .map(dc -> majorityIn(dc, replicas, metadata))
                  .toArray(Group[]::new));
      case UNRECOGNIZED -> throw new Refusal(Reason.INVALID_REQUEST, "unknown consistency level");
    };
  }

  private static Group majority(long members, String where) {
    return new Group(members, Long.bitCount(members) / 2 + 1, where);
  }

  private static Group majorityIn(String dc, int[] replicas, Metadata metadata) {
    return majority(
        matching(replicas, member -> metadata.member(member).getDc().equals(dc)), " in " + dc);
  }

  private static long matching(int[] replicas, IntPredicate test) {
    long mask = 0;
    for (int i = 0; i < replicas.length; i++) {
      mask |= test.test(replicas[i]) ? 1L << i : 0;
    }
    return mask;
  }

  int size() {
    return replicas.length;
  }

  int member(int position) {
    return replicas[position];
  }

  /** A member's position, or -1 if it is no replica. */
  int positionOf(int member) {
    return Ints.indexOf(replicas, member);
  }

  boolean isMetBy(long some) {
    for (Group group : groups) {
      if (!group.isMetBy(some)) {
        return false;
      }
    }
    return true;
  }

  /** The replicas outside {@code some} that would bring it closer to the level. */
  long helpful(long some) {
    long helpful = 0;
    for (Group group : groups) {
      helpful |= group.isMetBy(some) ? 0 : group.members;
    }
    return helpful & ~some;
  }

  /** The replicas that seem alive. Throws {@link Refusal} if they cannot meet the level. */
  long requireAlive(ClusterView view) {
    long alive = 0;
    for (int i = 0; i < replicas.length; i++) {
      alive |= view.isAlive(replicas[i]) ? 1L << i : 0;
    }
    if (!isMetBy(alive)) {
      throw new Refusal(
          Reason.NOT_ENOUGH_REPLICAS,
          "%s",
          describe(
              alive,
              Long.bitCount(alive & unmet(alive).members) == 1 ? "is alive" : "are alive",
              "down",
              view.metadata()));
    }
    return alive;
  }

  /** Such as "QUORUM needs 2 of 3 replicas, but 1 is alive (down: node2, node3)". */
  String describe(long some, String verb, String others, Metadata metadata) {
    Group group = unmet(some);
    String missing =
        IntStream.range(0, replicas.length)
            .filter(i -> (group.members & ~some & 1L << i) != 0)
            .mapToObj(i -> metadata.member(replicas[i]).getName())
            .sorted()
            .collect(Collectors.joining(", "));
    return String.format(
        Locale.ROOT,
        "%s needs %d of %d replicas%s, but %d %s (%s: %s)",
        level,
        group.required,
        Long.bitCount(group.members),
        group.where,
        Long.bitCount(some & group.members),
        verb,
        others,
        missing);
  }

  private Group unmet(long some) {
    return Arrays.stream(groups)
        .filter(group -> !group.isMetBy(some))
        .findFirst()
        .orElse(groups[0]);
  }
}
