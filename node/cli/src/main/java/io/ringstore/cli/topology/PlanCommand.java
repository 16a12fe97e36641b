package io.ringstore.cli.topology;

import io.ringstore.cli.shell.AmountText;
import io.ringstore.cli.shell.GlobalOptions;
import io.ringstore.cli.shell.JsonObject;
import io.ringstore.cli.shell.Terminal;
import io.ringstore.cli.shell.UsageException;
import io.ringstore.client.RingstoreClient;
import io.ringstore.server.config.Quantities;
import io.ringstore.v1.AcceptDataLossRequest;
import io.ringstore.v1.CancelPlanRequest;
import io.ringstore.v1.GetPlanRequest;
import io.ringstore.v1.PlanStatus;
import io.ringstore.v1.ThrottlePlansRequest;
import java.io.PrintWriter;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code ringstore plan}. */
@Command(
    name = "plan",
    description = "Watch and steer the running change of the ring.",
    subcommands = {
      PlanCommand.Show.class,
      PlanCommand.Cancel.class,
      PlanCommand.Throttle.class,
      PlanCommand.Resume.class
    })
public final class PlanCommand {
  /** What {@code --accept-data-loss} agrees to, as the end of a question. */
  static final String LOSS = "losing any write that only dead nodes hold";

  private PlanCommand() {}

  @Command(name = "show", description = "Show the running plan, and each node's progress.")
  static final class Show implements Runnable {
    private final GlobalOptions options;
    private final Terminal terminal;

    Show(GlobalOptions options, Terminal terminal) {
      this.options = options;
      this.terminal = terminal;
    }

    @Override
    public void run() {
      PlanStatus status;
      PlanView plan;
      try (RingstoreClient client = options.connect()) {
        status = client.topology().getPlan(GetPlanRequest.getDefaultInstance());
        plan = status.hasPlan() ? new PlanView(client, status.getPlan()) : null;
      }
      PrintWriter out = terminal.out();
      if (options.json()) {
        out.println(
            new JsonObject()
                .put("plan", plan == null ? null : plan.json("running"))
                .put("progress", status.getProgressList().stream().map(ProgressView::json).toList())
                .put("queued", status.getQueuedList())
                .put(
                    "handing_over",
                    status.getHandingOverList().stream().map(ProgressView::json).toList())
                .put("bytes_per_second", status.getBytesPerSecond()));
        return;
      }
      if (plan == null) {
        out.println("No plan is running.");
      } else {
        plan.print("Plan " + status.getPlan().getId(), out);
      }
      ProgressView.print(status, out);
      if (status.getBytesPerSecond() > 0) {
        out.println(limit(status.getBytesPerSecond()));
      }
    }
  }

  @Command(
      name = "cancel",
      description = {
        "Back out of the running plan. No data is lost.",
        "Nodes that it was adding are removed, and stop."
      })
  static final class Cancel implements Runnable {
    private final GlobalOptions options;

    Cancel(GlobalOptions options) {
      this.options = options;
    }

    @Override
    public void run() {
      try (RingstoreClient client = options.connect()) {
        String what =
            client.topology().cancelPlan(CancelPlanRequest.getDefaultInstance()).getDescription();
        options.report(
            "Cancelled: " + what + ".",
            new JsonObject().put("description", what).put("state", "cancelled"));
      }
    }
  }

  @Command(
      name = "throttle",
      description = "Limit how fast each node copies, in this plan and later ones.",
      footer = {"  ringstore plan throttle 50MiB", "  ringstore plan throttle off"})
  static final class Throttle implements Runnable {
    private final GlobalOptions options;

    @Parameters(
        paramLabel = "RATE",
        description = "Bytes a second, such as 50MiB; off or 0 for no limit.")
    private String rate = "";

    Throttle(GlobalOptions options) {
      this.options = options;
    }

    @Override
    public void run() {
      long bytes;
      try {
        bytes =
            rate.equalsIgnoreCase("off") ? 0 : Quantities.parseSize(rate.replaceFirst("/s$", ""));
      } catch (IllegalArgumentException e) {
        throw new UsageException("'" + rate + "' is not a rate: " + e.getMessage() + ", or off", e);
      }
      try (RingstoreClient client = options.connect()) {
        var unused =
            client
                .topology()
                .throttlePlans(ThrottlePlansRequest.newBuilder().setBytesPerSecond(bytes).build());
      }
      options.report(limit(bytes), new JsonObject().put("bytes_per_second", bytes));
    }
  }

  @Command(
      name = "resume",
      description = {
        "Let a plan that waits for dead replicas go on without them. Asks first.",
        "After anything else, such as a crash, a plan resumes by itself."
      })
  static final class Resume implements Runnable {
    private final GlobalOptions options;

    @Option(
        names = "--accept-data-loss",
        required = true,
        description = "Acknowledged writes that only dead nodes hold may be lost.")
    boolean acceptDataLoss;

    Resume(GlobalOptions options) {
      this.options = options;
    }

    @Override
    public void run() {
      options.confirm("go on with the plan, " + LOSS);
      try (RingstoreClient client = options.connect()) {
        var unused = client.topology().acceptDataLoss(AcceptDataLossRequest.getDefaultInstance());
      }
      options.report(
          "The plan goes on without its dead replicas. See `ringstore plan show`.",
          new JsonObject().put("state", "running"));
    }
  }

  private static String limit(long bytesPerSecond) {
    return bytesPerSecond == 0
        ? "Copying is not limited, but gives way to clients."
        : "Each node copies at most " + AmountText.size(bytesPerSecond) + " a second.";
  }
}
