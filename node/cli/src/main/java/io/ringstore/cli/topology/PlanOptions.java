package io.ringstore.cli.topology;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Stopwatch;
import io.ringstore.cli.shell.CommandException;
import io.ringstore.cli.shell.GlobalOptions;
import io.ringstore.cli.shell.JsonObject;
import io.ringstore.cli.shell.Terminal;
import io.ringstore.client.RingstoreClient;
import io.ringstore.client.RingstoreException;
import io.ringstore.v1.NodeProgress;
import io.ringstore.v1.Outcome;
import io.ringstore.v1.Plan;
import io.ringstore.v1.PlanStatus;
import io.ringstore.v1.StartPlanRequest;
import java.io.IOException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of every command that starts a plan, and what they lead to. */
public final class PlanOptions {
  /** A node that is slow, or has just been removed, seems down for a moment. */
  private static final Duration SILENCE = Duration.ofSeconds(5);

  private final GlobalOptions options;
  private final Terminal terminal;

  @Option(
      names = "--dry-run",
      order = 700,
      description = "Change nothing; show what would move, and the ownership afterwards.")
  private boolean dryRun;

  @Option(names = "--no-wait", order = 701, description = "Return once the plan has started.")
  private boolean noWait;

  @Option(
      names = "--accept-data-loss",
      order = 702,
      description = "Go on even if acknowledged writes may be on dead nodes alone. Asks first.")
  private boolean acceptDataLoss;

  public PlanOptions(GlobalOptions options, Terminal terminal) {
    this.options = options;
    this.terminal = terminal;
  }

  /**
   * Previews or runs a plan.
   *
   * @param harm what the user must agree to, such as "remove node2 for good"; null if nothing
   */
  public void run(RingstoreClient client, StartPlanRequest.Builder request, @Nullable String harm)
      throws IOException, InterruptedException {
    request.setAcceptDataLoss(acceptDataLoss);
    PlanWatch watch = new PlanWatch(client, terminal);
    watch.untilPlansMayStart();
    if (dryRun) {
      PlanView.dryRun(client, request, options, terminal);
      return;
    }
    if (harm != null || acceptDataLoss) {
      // The dry run spares the user a question about a plan that would be refused.
      String what =
          client.topology().startPlan(request.clone().setDryRun(true).build()).getDescription();
      options.confirm(
          requireNonNullElse(harm, what) + (acceptDataLoss ? ", " + PlanCommand.LOSS : ""));
    }
    Plan plan = start(client, request.build());
    if (noWait) {
      report(
          plan,
          "running",
          "Started plan "
              + plan.getId()
              + ": "
              + plan.getDescription()
              + ". See `ringstore plan show`.");
    } else {
      finish(watch, plan);
    }
  }

  private static Plan start(RingstoreClient client, StartPlanRequest request) {
    try {
      return client.topology().startPlan(request);
    } catch (RingstoreException e) {
      if (e.outcome() == Outcome.NOT_APPLIED) {
        throw e;
      }
      throw new CommandException(
          e.getMessage() + "; the plan may have started, see: ringstore plan show");
    }
  }

  private void finish(PlanWatch watch, Plan plan) throws IOException, InterruptedException {
    // A node that has yet to hear of the plan would report none.
    PlanStatus ended =
        watch.until(
            status ->
                plan.getImmediate()
                    ? status.getEpoch() >= plan.getId()
                    : status.getEpoch() > plan.getId() && status.getPlan().getId() != plan.getId());
    if (ended.getCancelledPlan() == plan.getId()) {
      throw new CommandException("the plan was cancelled: " + plan.getDescription());
    }
    Stopwatch sinceOneWasUp = Stopwatch.createStarted();
    PlanStatus settled =
        watch.until(
            status -> {
              if (status.getEpoch() < ended.getEpoch()
                  || status.getHandingOverList().stream().anyMatch(NodeProgress::getUp)) {
                sinceOneWasUp.reset().start();
                return false;
              }
              return status.getHandingOverCount() == 0
                  || sinceOneWasUp.elapsed().compareTo(SILENCE) > 0;
            });
    if (settled.getHandingOverCount() > 0) {
      terminal.note(
          "Down, and yet to hand over: "
              + ProgressView.names(settled.getHandingOverList())
              + ". Until each is started or removed, its former ranges are not purged.");
    }
    report(plan, "finished", "Finished: " + plan.getDescription() + ".");
  }

  private void report(Plan plan, String state, String sentence) {
    options.report(
        sentence,
        new JsonObject()
            .put("id", plan.getId())
            .put("description", plan.getDescription())
            .put("state", state));
  }
}
