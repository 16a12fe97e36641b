package io.ringstore.cluster.repair;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.ringstore.peer.v1.Verdict;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Does something with each live replica of some ranges, and tells for which ranges that was enough.
 */
final class Visits {
  private static final int AT_ONCE = 4;

  private final RepairContext context;
  private final Set<Integer> succeeded = new HashSet<>();
  private @Nullable Interrupted trouble;

  Visits(RepairContext context) {
    this.context = context;
  }

  /** A member that is interrupted is left out; any other failure ends it all. */
  CompletableFuture<Boolean> run(List<Integer> members, IntFunction<CompletableFuture<?>> visit) {
    Iterator<Integer> left = members.iterator();
    Iterable<Integer> shared = () -> left;
    CompletableFuture<?>[] lines =
        Stream.generate(() -> Steps.each(context.loop(), shared, member -> attempt(member, visit)))
            .limit(AT_ONCE)
            .toArray(CompletableFuture<?>[]::new);
    return CompletableFuture.allOf(lines).thenApply(done -> true);
  }

  boolean succeeded(int member) {
    return succeeded.contains(member);
  }

  boolean troubleMayPass() {
    return trouble != null && trouble.mayPass();
  }

  /** Whether every member that failed is down, so that trying again would bring nothing more. */
  boolean onlyDeadFailed(List<Integer> members) {
    return members.stream()
        .allMatch(member -> succeeded(member) || !context.membership().isAlive(member));
  }

  /** Throws the most hopeful interruption unless {@code enough}. */
  void require(boolean enough) {
    if (!enough) {
      throw trouble != null
          ? trouble
          : new Interrupted(context.nameOf(context.self()), Verdict.NOT_SERVING);
    }
  }

  private CompletableFuture<Boolean> attempt(int member, IntFunction<CompletableFuture<?>> visit) {
    return completedFuture(member)
        .thenCompose(each -> visit.apply(each).thenApply(done -> succeeded.add(member)))
        .exceptionallyCompose(
            error -> {
              Interrupted interrupted = Interrupted.behind(error);
              if (interrupted == null) {
                return CompletableFuture.failedFuture(error);
              }
              trouble = trouble == null || interrupted.mayPass() ? interrupted : trouble;
              return completedFuture(false);
            });
  }
}
