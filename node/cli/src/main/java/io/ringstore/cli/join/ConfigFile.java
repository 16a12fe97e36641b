package io.ringstore.cli.join;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import io.ringstore.server.config.NodeConfig;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A node's YAML file. Keys are changed one by one, so that what an operator has added stays. */
final class ConfigFile {
  private static final String HEADER =
      "# Start this node with: ringstore node start --config THIS_FILE\n";

  private final Path path;
  private final boolean exists;
  private final String text;

  ConfigFile(Path path) throws IOException {
    this.path = path;
    this.exists = Files.exists(path);
    this.text = exists ? Files.readString(path) : HEADER;
  }

  boolean has(String key) {
    return entry(key).matcher(text).find();
  }

  /** The settings that a node would have once these are written. */
  NodeConfig load(Map<String, String> environment, Map<String, String> settings) {
    return NodeConfig.load(
        exists ? path : null,
        environment,
        settings.entrySet().stream().map(each -> each.getKey() + "=" + each.getValue()).toList());
  }

  void write(Map<String, String> settings) throws IOException {
    String next = text.isEmpty() || text.endsWith("\n") ? text : text + "\n";
    for (Map.Entry<String, String> setting : settings.entrySet()) {
      String line = setting.getKey() + ": '" + setting.getValue().replace("'", "''") + "'\n";
      Matcher old = entry(setting.getKey()).matcher(next);
      next = old.find() ? old.replaceFirst(Matcher.quoteReplacement(line)) : next + line;
    }
    if (!next.equals(text)) {
      Path draft = path.resolveSibling(path.getFileName() + ".new");
      Files.writeString(
          draft,
          next,
          StandardOpenOption.CREATE,
          StandardOpenOption.TRUNCATE_EXISTING,
          StandardOpenOption.SYNC);
      Files.move(draft, path, ATOMIC_MOVE);
    }
  }

  /** A key's line, and those of a list under it. */
  private static Pattern entry(String key) {
    return Pattern.compile("(?m)^" + Pattern.quote(key) + " *:.*(?:\\R[ -].*)*\\R?");
  }
}
