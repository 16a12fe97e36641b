package io.ringstore.cluster.topology;

import com.google.common.primitives.Ints;
import io.ringstore.model.metadata.Metadata;
import io.ringstore.model.metadata.Shift;
import io.ringstore.routing.quorum.Quorum;
import io.ringstore.v1.Availability;
import io.ringstore.v1.Consistency;
import io.ringstore.v1.Keyspace;
import io.ringstore.v1.Member;
import java.util.function.IntPredicate;

/** Works out which of a keyspace's data has a quorum, and what more could fail. */
public final class Availabilities {
  private Availabilities() {}

  public static Availability of(Metadata metadata, Keyspace keyspace, IntPredicate usable) {
    Shift shift = metadata.shift(keyspace);
    double withoutQuorum = 0;
    double withoutLocal = 0;
    int spare = Integer.MAX_VALUE;
    boolean survivesRack = true;
    boolean survivesDc = true;
    for (int range = 0; range < metadata.ranges().size(); range++) {
      int[] replicas = Ints.concat(shift.before().replicas(range), shift.after().replicas(range));
      Quorum quorum = Quorum.forWrite(Consistency.QUORUM, shift, range, metadata, replicas[0]);
      double share = metadata.ranges().get(range).share();
      int slack = quorum.slack(usable);
      spare = Math.min(spare, slack);
      withoutQuorum += slack < 0 ? share : 0;
      withoutLocal +=
          Quorum.forWrite(Consistency.EACH_QUORUM, shift, range, metadata, replicas[0])
                      .slack(usable)
                  < 0
              ? share
              : 0;
      for (int i = 0; i < replicas.length && (survivesRack || survivesDc); i++) {
        Member place = metadata.member(replicas[i]);
        IntPredicate inDc = member -> metadata.member(member).getDc().equals(place.getDc());
        IntPredicate inRack =
            inDc.and(member -> metadata.member(member).getRack().equals(place.getRack()));
        survivesRack &= quorum.slack(usable.and(inRack.negate())) >= 0;
        survivesDc &= quorum.slack(usable.and(inDc.negate())) >= 0;
      }
    }
    return Availability.newBuilder()
        .setKeyspace(keyspace.getName())
        .setWithoutQuorum(Math.min(1, withoutQuorum))
        .setWithoutLocalQuorum(Math.min(1, withoutLocal))
        .setSpareNodes(Math.max(0, spare))
        .setSurvivesRack(survivesRack)
        .setSurvivesDc(survivesDc)
        .build();
  }
}
