package io.ringstore.cli.backup;

import com.google.protobuf.util.Timestamps;
import io.ringstore.cli.shell.AmountText;
import io.ringstore.cli.shell.GlobalOptions;
import io.ringstore.cli.shell.JsonObject;
import io.ringstore.v1.BackupManifest;
import io.ringstore.v1.BackupManifest.Coverage;
import io.ringstore.v1.BackupManifest.Entry;
import java.util.List;
import java.util.Locale;

/** How every subcommand describes a backup. */
final class Summary {
  private Summary() {}

  static long rows(List<Entry> tables) {
    return tables.stream().mapToLong(Entry::getRows).sum();
  }

  static void report(GlobalOptions options, String opening, BackupManifest manifest) {
    List<Entry> tables = manifest.getTablesList();
    long bytes = tables.stream().mapToLong(Entry::getBytes).sum();
    boolean every = manifest.getCoverage() == Coverage.EVERY_WRITE;
    String started = Timestamps.toString(manifest.getStarted());
    options.report(
        List.of(
            String.format(
                Locale.ROOT,
                "%s %,d row(s) of %d table(s), %s.",
                opening,
                rows(tables),
                tables.size(),
                AmountText.size(bytes)),
            every
                ? "The backup holds every write acknowledged before " + started + "."
                : "The backup holds the quorum writes acknowledged before "
                    + started
                    + "; writes at one, local-one or local-quorum may be missing."),
        new JsonObject()
            .put("started", started)
            .put("coverage", every ? "every-write" : "quorum-writes")
            .put("rows", rows(tables))
            .put("bytes", bytes)
            .put("tables", tables.stream().map(entry -> entry.getTable().getName()).toList()));
  }
}
