package io.ringstore.cluster.repair;

import com.google.common.primitives.Ints;
import io.ringstore.model.metadata.Metadata;
import io.ringstore.model.metadata.Shift;
import java.util.Collections;
import java.util.Comparator;
import java.util.function.IntPredicate;

/** Chooses the old replica that a gained range is first copied from. */
public final class Sources {
  private Sources() {}

  /**
   * A live one, near if possible, and the one that gives the range up, which spreads the load
   * evenly.
   */
  public static int best(
      Metadata metadata, Shift shift, int range, int gainer, IntPredicate alive) {
    String dc = metadata.member(gainer).getDc();
    return Collections.min(
        Ints.asList(shift.before().replicas(range)),
        Comparator.comparing((Integer member) -> !alive.test(member))
            .thenComparing(member -> !metadata.member(member).getDc().equals(dc))
            .thenComparing(member -> shift.after().holds(member, range)));
  }
}
