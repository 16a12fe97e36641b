package io.ringstore.cli.repair;

import com.google.common.collect.ImmutableList;
import io.ringstore.cli.shell.ExitStatus;
import io.ringstore.cli.shell.GlobalOptions;
import io.ringstore.cli.shell.JsonObject;
import io.ringstore.client.RingstoreClient;
import java.time.Duration;
import java.util.List;
import picocli.CommandLine.Parameters;

/** What {@code repair} and {@code check} share: a scope, a long wait, and a list of problems. */
final class Inspection {
  /** They take as long as reading the data takes. */
  private static final Duration TIMEOUT = Duration.ofDays(1);

  private final GlobalOptions options;

  @Parameters(
      arity = "0..1",
      paramLabel = "KEYSPACE[.TABLE]",
      description = "Only this keyspace or table. Default: all.")
  private String scope = "";

  Inspection(GlobalOptions options) {
    this.options = options;
  }

  String scope() {
    return scope;
  }

  RingstoreClient connect() {
    return options.clientBuilder().adminTimeout(TIMEOUT).build();
  }

  /** Prints each problem and then the summary, and returns the exit status. */
  int report(String summary, JsonObject counts, List<String> problems) {
    String verdict = problems.isEmpty() ? "no problems" : problems.size() + " problem(s)";
    options.report(
        ImmutableList.<String>builder()
            .addAll(problems)
            .add(summary + ": " + verdict + ".")
            .build(),
        counts.put("problems", problems));
    return problems.isEmpty() ? ExitStatus.DONE : ExitStatus.FAILED;
  }
}
