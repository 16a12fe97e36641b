package io.ringstore.cli.topology;

import com.google.common.base.Stopwatch;
import com.google.common.primitives.Longs;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.ringstore.cli.shell.CommandException;
import io.ringstore.cli.shell.Terminal;
import io.ringstore.client.RingstoreClient;
import io.ringstore.client.RingstoreException;
import io.ringstore.v1.GetPlanRequest;
import io.ringstore.v1.PlanStatus;
import java.io.IOException;
import java.time.Duration;

/** Follows the cluster's plans through whichever node answers, with progress on standard error. */
public final class PlanWatch {
  private static final Duration PATIENCE = Duration.ofSeconds(60);

  /** What is waited for. It may throw to end the wait. */
  public interface Goal {
    boolean isReached(PlanStatus status) throws IOException;
  }

  private final RingstoreClient client;
  private final Terminal terminal;
  private final Stopwatch clock = Stopwatch.createStarted();
  private String shown = "";
  private long nextLineMillis;

  public PlanWatch(RingstoreClient client, Terminal terminal) {
    this.client = client;
    this.terminal = terminal;
  }

  /** Waits for as long as some node answers, and gives the status that met the goal. */
  @CanIgnoreReturnValue
  public PlanStatus until(Goal goal) throws IOException, InterruptedException {
    Duration answered = clock.elapsed();
    while (true) {
      try {
        PlanStatus status = client.topology().getPlan(GetPlanRequest.getDefaultInstance());
        if (goal.isReached(status)) {
          return status;
        }
        answered = clock.elapsed();
        show(ProgressView.summary(status));
      } catch (RingstoreException e) {
        if (clock.elapsed().minus(answered).compareTo(PATIENCE) > 0) {
          throw new CommandException(
              "lost sight of the cluster ("
                  + e.getMessage()
                  + "); the plan goes on without this command, see: ringstore plan show");
        }
        show("waiting for the cluster: " + e.getMessage());
      }
      // The end is noticed at most a fiftieth late, and a long plan is asked little.
      Thread.sleep(Longs.constrainToRange(clock.elapsed().toMillis() / 50, 40, 1_000));
    }
  }

  /**
   * Waits for handovers that are under way: they are soon done, and until then their nodes could
   * gain no ranges. Fails at once if no node answers.
   */
  public void untilPlansMayStart() throws IOException, InterruptedException {
    Goal goal =
        status ->
            status.hasPlan()
                || status.getHandingOverList().stream()
                    .noneMatch(node -> node.getUp() && node.getWaitingFor().isEmpty());
    if (!goal.isReached(client.topology().getPlan(GetPlanRequest.getDefaultInstance()))) {
      until(goal);
    }
  }

  /** Lines come less often as time passes, so that hours of copying do not fill a log. */
  private void show(String line) {
    long now = clock.elapsed().toMillis();
    if (!line.isEmpty() && !line.equals(shown) && now >= nextLineMillis) {
      terminal.note(line);
      shown = line;
      nextLineMillis = now + Longs.constrainToRange(now / 10, 1_000, 30_000);
    }
  }
}
