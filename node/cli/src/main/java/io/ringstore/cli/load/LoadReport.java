package io.ringstore.cli.load;

import com.google.errorprone.annotations.FormatMethod;
import io.ringstore.cli.shell.ExitStatus;
import io.ringstore.cli.shell.JsonObject;
import io.ringstore.cli.shell.Terminal;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** The result of {@code ringstore load}, as text or JSON, and its exit status. */
final class LoadReport {
  private final JsonObject json = new JsonObject();
  private final List<String> lines = new ArrayList<>();
  private final List<String> problems = new ArrayList<>();

  LoadReport(Workload workload, Tally tally) {
    String name = workload.name().toLowerCase(Locale.ROOT);
    double seconds = tally.elapsed().toMillis() / 1e3;
    json.put("workload", name)
        .put("seconds", seconds)
        .put("operations", tally.operations())
        .put("ops_per_second", Math.round(tally.perSecond()))
        .put("failed", tally.failed())
        .put("p50_ms", tally.millisAt(50))
        .put("p99_ms", tally.millisAt(99))
        .put("p999_ms", tally.millisAt(99.9))
        .put("max_ms", tally.millisAt(100));
    line(
        "workload %s: %,d operations in %.1f s, %,.0f a second; %,d failed",
        name, tally.operations(), seconds, tally.perSecond(), tally.failed());
    line(
        "latency in ms: p50 %.2f, p99 %.2f, p99.9 %.2f, max %.2f",
        tally.millisAt(50), tally.millisAt(99), tally.millisAt(99.9), tally.millisAt(100));
    if (tally.operations() == 0) {
      problems.add("no request succeeded: " + tally.lastError());
    }
  }

  void addVerification(Ledger ledger, Tally finalReads) {
    long unread = ledger.rows() - finalReads.operations();
    json.put("verified", finalReads.operations())
        .put("unverified", unread)
        .put("lost", ledger.count(Fault.LOST))
        .put("revived", ledger.count(Fault.REVIVED))
        .put("wrong", ledger.count(Fault.WRONG));
    line(
        "verified %,d rows: %,d lost, %,d revived, %,d wrong",
        finalReads.operations(),
        ledger.count(Fault.LOST),
        ledger.count(Fault.REVIVED),
        ledger.count(Fault.WRONG));
    problems.addAll(ledger.examples());
    if (unread > 0) {
      problems.add(unread + " rows could not be read at the end: " + finalReads.lastError());
    }
  }

  int print(Terminal terminal, boolean asJson) {
    (asJson ? List.of(json.toString()) : lines).forEach(terminal.out()::println);
    problems.forEach(terminal::error);
    return problems.isEmpty() ? ExitStatus.DONE : ExitStatus.FAILED;
  }

  @FormatMethod
  private void line(String format, Object... values) {
    lines.add(String.format(Locale.ROOT, format, values));
  }
}
