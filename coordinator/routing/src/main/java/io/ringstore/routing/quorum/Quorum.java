package io.ringstore.routing.quorum;

import com.google.common.collect.ObjectArrays;
import com.google.common.primitives.Ints;
import io.ringstore.model.failure.Refusal;
import io.ringstore.model.metadata.Metadata;
import io.ringstore.model.metadata.Shift;
import io.ringstore.model.schema.TableSchema;
import io.ringstore.routing.peer.ClusterView;
import io.ringstore.routing.peer.Messenger;
import io.ringstore.v1.Consistency;
import io.ringstore.v1.Reason;
import java.util.Arrays;
import java.util.Locale;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Which sets of a range's replicas meet a consistency level. Immutable.
 *
 * <p>A set of replicas is a bit mask over their positions. The level is a list of groups, each with
 * a number of its members that must answer: one group of all for QUORUM, one for each data centre
 * for EACH_QUORUM. While a plan moves the range, there are such groups for its old replicas and
 * again for its new ones.
 */
public final class Quorum {
  private record Group(long members, int required, String where) {
    boolean isMetBy(long replicas) {
      return Long.bitCount(replicas & members) >= required;
    }
  }

  private final Consistency level;
  private final Metadata metadata;
  private final int[] replicas;
  private final Group[] groups;

  /** The replicas that count in both placements, so that the fewest need to be asked. */
  private final long staying;

  private Quorum(
      Consistency level, int[] before, int @Nullable [] after, Metadata metadata, String localDc) {
    this.level = level == Consistency.CONSISTENCY_UNSPECIFIED ? Consistency.QUORUM : level;
    this.metadata = metadata;
    replicas =
        after == null
            ? before
            : IntStream.concat(Arrays.stream(before), Arrays.stream(after)).distinct().toArray();
    long old = (1L << before.length) - 1;
    long next = after == null ? old : matching(member -> Ints.contains(after, member));
    staying = old & next;
    Group[] oldGroups = groups(old, "", localDc);
    // A data centre that is only gaining replicas has no complete ones to read from.
    if (oldGroups.length == 0) {
      throw new Refusal(
          Reason.INVALID_REQUEST,
          "%s cannot be met: the keyspace has no replicas in data centre %s",
          level,
          localDc);
    }
    groups =
        after == null
            ? oldGroups
            : ObjectArrays.concat(
                oldGroups, groups(next, " after the running plan", localDc), Group.class);
  }

  /**
   * The level among given replicas, as the member {@code self} means it. May throw {@link Refusal}.
   */
  public static Quorum of(Consistency level, int[] replicas, Metadata metadata, int self) {
    return new Quorum(level, replicas, null, metadata, metadata.member(self).getDc());
  }

  public static Quorum forWrite(
      Consistency level, Shift shift, int range, Metadata metadata, int self) {
    return joint(level, shift, range, metadata, metadata.member(self).getDc());
  }

  /** A majority in the table's home, or of all replicas: the same on every node. */
  public static Quorum ofLinearizable(TableSchema table, long token, Metadata metadata) {
    String home = table.definition().getHomeDc();
    return joint(
        home.isEmpty() ? Consistency.QUORUM : Consistency.LOCAL_QUORUM,
        metadata.shift(table),
        metadata.ranges().indexOf(token),
        metadata,
        home);
  }

  private static Quorum joint(
      Consistency level, Shift shift, int range, Metadata metadata, String localDc) {
    return new Quorum(
        level,
        shift.before().replicas(range),
        shift.changes(range) ? shift.after().replicas(range) : null,
        metadata,
        localDc);
  }

  public static boolean isSingle(Consistency level) {
    return level == Consistency.ONE || level == Consistency.LOCAL_ONE;
  }

  /**
   * The same as for a write, except that a read of one replica takes an old one, which has the
   * data.
   */
  public static Quorum forRead(
      Consistency level, Shift shift, int range, Metadata metadata, int self) {
    return isSingle(level)
        ? of(level, shift.before().replicas(range), metadata, self)
        : forWrite(level, shift, range, metadata, self);
  }

  /**
   * How many more of the replicas that pass {@code test} could fail, whichever; negative if too few
   * pass.
   */
  public int slack(IntPredicate test) {
    long passing = matching(test);
    return Arrays.stream(groups)
        .mapToInt(group -> Long.bitCount(passing & group.members) - group.required)
        .min()
        .orElseThrow();
  }

  /** Whether the replicas that pass {@code test} include one of every set that meets the level. */
  public boolean isBlockedBy(IntPredicate test) {
    long others = ~matching(test);
    return Arrays.stream(groups).noneMatch(group -> group.isMetBy(others));
  }

  private Group[] groups(long members, String when, String localDc) {
    return switch (level) {
      case CONSISTENCY_UNSPECIFIED, QUORUM -> new Group[] {majority(members, when)};
      case ONE -> new Group[] {new Group(members, 1, when)};
      case ALL -> new Group[] {new Group(members, Long.bitCount(members), when)};
      case LOCAL_ONE, LOCAL_QUORUM -> {
        Group local = majorityIn(localDc, members, when);
        yield local.members == 0
            ? new Group[0]
            : new Group[] {
              level == Consistency.LOCAL_ONE ? new Group(local.members, 1, local.where) : local
            };
      }
      case EACH_QUORUM ->
          Arrays.stream(replicas)
              .mapToObj(member -> metadata.member(member).getDc())
              .distinct()
              .map(dc -> majorityIn(dc, members, when))
              .filter(group -> group.members != 0)
              .toArray(Group[]::new);
      case UNRECOGNIZED -> throw new Refusal(Reason.INVALID_REQUEST, "unknown consistency level");
    };
  }

  private static Group majority(long members, String where) {
    return new Group(members, Long.bitCount(members) / 2 + 1, where);
  }

  private Group majorityIn(String dc, long members, String when) {
    return majority(
        members & matching(member -> metadata.member(member).getDc().equals(dc)),
        " in " + dc + when);
  }

  private long matching(IntPredicate test) {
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

  /**
   * This node, else its data centre, and among equals the next member by number. Sticking to one
   * peer keeps frames large, and each node sticks to a different one.
   */
  int nearest(long candidates, Messenger messenger) {
    int self = messenger.view().self();
    int best = -1;
    long bestRank = Long.MAX_VALUE;
    for (long left = candidates; left != 0; left &= left - 1) {
      int position = Long.numberOfTrailingZeros(left);
      int member = replicas[position];
      long distance =
          distance(position, self) + (member != self && messenger.isSlow(member) ? 4L : 0);
      long rank = distance << 32 | Integer.toUnsignedLong(member - self);
      if (rank < bestRank) {
        best = position;
        bestRank = rank;
      }
    }
    return best;
  }

  /** Just enough of {@code alive} to meet the level, which all of them must. */
  long fewest(long alive, Messenger messenger) {
    long chosen = 0;
    while (!isMetBy(chosen)) {
      chosen |= 1L << nearest(alive & helpful(chosen), messenger);
    }
    return chosen;
  }

  /** How unfit a replica is to be asked first by {@code self}: 0 to 3. */
  private int distance(int position, int self) {
    boolean remote =
        replicas[position] != self
            && !metadata.member(replicas[position]).getDc().equals(metadata.member(self).getDc());
    return ((staying & 1L << position) == 0 ? 2 : 0) + (remote ? 1 : 0);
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
              "down"));
    }
    return alive;
  }

  /** Such as "QUORUM needs 2 of 3 replicas, but 1 is alive (down: node2, node3)". */
  String describe(long some, String verb, String others) {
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
