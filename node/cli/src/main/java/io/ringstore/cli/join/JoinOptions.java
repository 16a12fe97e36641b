package io.ringstore.cli.join;

import com.google.common.base.Strings;
import io.ringstore.cli.shell.Assignment;
import io.ringstore.cli.shell.UsageException;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that {@code bootstrap-node} and {@code local add} share. */
public final class JoinOptions {
  public static final String ROLES =
      "storage, or coordinator for a node that holds no data. Default: storage.";

  @Option(names = "--role", paramLabel = "ROLE", description = ROLES)
  private @Nullable String role;

  @Option(
      names = "--replace",
      paramLabel = "NODE",
      description = "Take the place and role of this dead node, which can then never come back.")
  @Nullable String replace;

  @Option(
      names = "--dc",
      paramLabel = "NAME",
      description =
          "The data centre; a new name adds one. Default: the cluster's, if it has just one.")
  @Nullable String dc;

  @Option(names = "--rack", paramLabel = "NAME", description = "The rack.")
  @Nullable String rack;

  @Option(
      names = "--weight",
      paramLabel = "W",
      description =
          "The share of data, against that of a typical member: 2 for a disk twice as large. Default: 1.")
  @Nullable Double weight;

  @Option(
      names = "--set",
      paramLabel = "KEY=VALUE",
      description = "A setting, as in config/ringstore.yaml. Repeatable.")
  private List<String> assignments = new ArrayList<>();

  @Option(
      names = "--dry-run",
      description = "Change nothing; check, and show what would move and the ownership afterwards.")
  boolean dryRun;

  @Option(
      names = "--no-wait",
      description = "Return once the cluster has taken the node in, before its data is copied.")
  boolean noWait;

  @Option(
      names = "--skip-disk-check",
      description = "Go on with less free space than the data takes before compression.")
  boolean skipDiskCheck;

  public boolean isDryRun() {
    return dryRun;
  }

  public boolean replaces() {
    return replace != null;
  }

  /**
   * The settings that were asked for, by key.
   *
   * @param reserved keys that the command decides, and so {@code --set} may not
   */
  public SortedMap<String, String> settings(List<String> reserved) {
    SortedMap<String, String> settings = new TreeMap<>();
    for (String text : assignments) {
      Assignment setting = Assignment.parse(text, "KEY=VALUE");
      String key = setting.name().strip();
      if (reserved.contains(key) || key.equals("join") || key.equals("replace")) {
        throw new UsageException(
            "--set cannot give " + key + ", which follows from this command's own options");
      }
      settings.put(key, setting.value());
    }
    if (weight != null && (replace != null || settings.containsKey("vnodes"))) {
      throw new UsageException(
          "--weight decides the number of tokens, and so do --replace and --set vnodes; give one");
    }
    if (role != null) {
      settings.put("role", role);
    }
    if (dc != null) {
      settings.put("dc", dc);
    }
    if (rack != null) {
      settings.put("rack", rack);
    }
    return settings;
  }

  /** A setting for this start alone. Stored, it would let the node replace again after a wipe. */
  public String replaceSetting() {
    return "replace=" + Strings.nullToEmpty(replace);
  }
}
