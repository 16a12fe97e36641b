package io.ringstore.model.row;

import static com.google.common.base.Preconditions.checkArgument;

import com.dynatrace.hash4j.hashing.Hashing;
import com.google.common.primitives.Longs;
import io.ringstore.model.key.TokenRange;
import io.ringstore.peer.v1.TimeSteps;
import java.util.Arrays;
import java.util.List;
import java.util.function.LongBinaryOperator;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * A time for every token of a table: how far it is sealed, or purged. Immutable. It is a step
 * function of its own rather than a value per ring range, so it means the same whatever the ring.
 */
public final class Marks {
  /** The time of a token that has no mark; it is before every stamp. */
  public static final long UNMARKED = 0;

  public static final Marks NONE = new Marks(new long[0], new long[0]);

  private final long[] ends;
  private final long[] micros;

  private Marks(long[] ends, long[] micros) {
    this.ends = ends;
    this.micros = micros;
  }

  public static Marks of(TimeSteps message) {
    checkArgument(message.getEndsCount() == message.getMicrosCount(), "malformed marks");
    for (int i = 1; i < message.getEndsCount(); i++) {
      checkArgument(message.getEnds(i - 1) < message.getEnds(i), "malformed marks");
    }
    return message.getEndsCount() == 0
        ? NONE
        : new Marks(Longs.toArray(message.getEndsList()), Longs.toArray(message.getMicrosList()));
  }

  /** {@code time} on each of the ranges, which must be disjoint and ascending. */
  public static Marks of(List<TokenRange> ranges, long time) {
    Builder steps = new Builder(2 * ranges.size());
    for (TokenRange range : ranges) {
      if (range.first() > Long.MIN_VALUE) {
        steps.add(range.first() - 1, UNMARKED);
      }
      steps.add(range.last(), time);
    }
    return steps.build();
  }

  public TimeSteps toMessage() {
    return isEmpty()
        ? TimeSteps.getDefaultInstance()
        : TimeSteps.newBuilder()
            .addAllEnds(Longs.asList(ends))
            .addAllMicros(Longs.asList(micros))
            .build();
  }

  public boolean isEmpty() {
    return ends.length == 0;
  }

  public long at(long token) {
    int step = stepOf(token);
    return step < ends.length ? micros[step] : UNMARKED;
  }

  /** The earliest time on any token of a range. */
  public long earliestIn(TokenRange range) {
    long earliest = at(range.last());
    for (int step = stepOf(range.first()); step < stepOf(range.last()); step++) {
      earliest = Math.min(earliest, micros[step]);
    }
    return earliest;
  }

  /** The tokens after which the time changes. */
  public LongStream steps() {
    return Arrays.stream(ends);
  }

  public long latest() {
    return Arrays.stream(micros).max().orElse(UNMARKED);
  }

  /** The marks of the tokens in {@code range}, and none elsewhere. */
  public Marks within(TokenRange range) {
    if (isEmpty()) {
      return this;
    }
    int first = stepOf(range.first());
    int last = Math.min(stepOf(range.last()), ends.length - 1);
    Builder steps = new Builder(last - first + 2);
    if (range.first() > Long.MIN_VALUE) {
      steps.add(range.first() - 1, UNMARKED);
    }
    for (int step = first; step <= last; step++) {
      steps.add(Math.min(ends[step], range.last()), micros[step]);
    }
    return steps.build();
  }

  public Marks max(Marks other) {
    return combine(other, Math::max);
  }

  public Marks min(Marks other) {
    return combine(other, Math::min);
  }

  /** Whether any token has a later time here than in {@code other}. */
  public boolean exceeds(Marks other) {
    return !isEmpty() && !max(other).equals(other);
  }

  /** The same on every node for equal marks. */
  public long hash() {
    return isEmpty()
        ? 0
        : Hashing.xxh3_64().hashStream().putLongs(ends).putLongs(micros).getAsLong();
  }

  private int stepOf(long token) {
    int found = Arrays.binarySearch(ends, token);
    return found >= 0 ? found : -found - 1;
  }

  private Marks combine(Marks other, LongBinaryOperator choose) {
    long[] allEnds = Longs.concat(ends, other.ends);
    Arrays.sort(allEnds);
    Builder steps = new Builder(allEnds.length);
    for (long end : allEnds) {
      steps.add(end, choose.applyAsLong(at(end), other.at(end)));
    }
    return steps.build();
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Marks marks
        && Arrays.equals(ends, marks.ends)
        && Arrays.equals(micros, marks.micros);
  }

  @Override
  public int hashCode() {
    return Long.hashCode(hash());
  }

  @Override
  public String toString() {
    return "Marks[ends=" + Arrays.toString(ends) + ", micros=" + Arrays.toString(micros) + "]";
  }

  /** Keeps the form canonical: no empty step, no equal neighbours, no unmarked tail. */
  private static final class Builder {
    private final long[] ends;
    private final long[] micros;
    private int count;

    Builder(int capacity) {
      ends = new long[capacity];
      micros = new long[capacity];
    }

    void add(long end, long time) {
      if (count > 0 && ends[count - 1] == end) {
        return;
      }
      if (count == 0 || micros[count - 1] != time) {
        micros[count++] = time;
      }
      ends[count - 1] = end;
    }

    Marks build() {
      int length = count > 0 && micros[count - 1] == UNMARKED ? count - 1 : count;
      return new Marks(Arrays.copyOf(ends, length), Arrays.copyOf(micros, length));
    }
  }
}
