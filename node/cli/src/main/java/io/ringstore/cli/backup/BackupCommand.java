package io.ringstore.cli.backup;

import picocli.CommandLine.Command;

/** {@code ringstore backup}. */
@Command(name = "backup", description = "Take a backup, or restore one.")
public final class BackupCommand {
  private BackupCommand() {}
}
