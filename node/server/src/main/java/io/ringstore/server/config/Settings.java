package io.ringstore.server.config;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.commons.text.similarity.DamerauLevenshteinDistance;
import org.jspecify.annotations.Nullable;

/**
 * What the operator wrote, from all sources, with the strongest source winning each key. There is
 * no list of valid keys: a key is valid because somebody asked for it.
 */
final class Settings {
  private static final String VARIABLE_PREFIX = "RINGSTORE_";

  private record Entry(Setting setting, boolean fromEnvironment) {}

  /** Weakest source first. */
  private final List<Entry> entries = new ArrayList<>();

  private final Map<String, String> defaultsByKey = new LinkedHashMap<>();

  Settings(@Nullable Path file, Map<String, String> environment, List<String> overrides) {
    if (file != null) {
      addDistinct(YamlFile.read(file));
    }
    for (Map.Entry<String, String> variable : new TreeMap<>(environment).entrySet()) {
      String name = variable.getKey();
      if (name.startsWith(VARIABLE_PREFIX)) {
        String key = name.substring(VARIABLE_PREFIX.length()).toLowerCase(Locale.ROOT);
        entries.add(new Entry(new Setting(name, key, variable.getValue().strip()), true));
      }
    }
    addDistinct(overrides.stream().map(Settings::parseOverride).toList());
  }

  /** A key's setting, or its default if no source has it. */
  Setting get(String key, String defaultText) {
    defaultsByKey.put(key, defaultText);
    return winner(key).orElse(new Setting("default", key, defaultText));
  }

  /** The setting of a key whose default depends on the machine. */
  Optional<Setting> find(String key) {
    defaultsByKey.put(key, "");
    return winner(key);
  }

  /** The keys asked for so far, in order, with their defaults: empty if there is no fixed one. */
  Map<String, String> defaults() {
    return defaultsByKey;
  }

  /**
   * Refuses the first key that nobody asked for. The environment is shared with clients, launchers
   * and Kubernetes service links, so there only what looks like a misspelt key is refused.
   */
  void refuseUnknownKeys() {
    for (Entry entry : entries) {
      String key = entry.setting().key();
      if (defaultsByKey.containsKey(key)) {
        continue;
      }
      String origin = entry.setting().origin();
      String nearest = nearestKey(key);
      int distance = distance(key, nearest);
      if (entry.fromEnvironment()) {
        if (distance <= nearest.length() / 4) {
          String variable = VARIABLE_PREFIX + nearest.toUpperCase(Locale.ROOT);
          throw new ConfigException(origin + ": unknown variable; did you mean " + variable + "?");
        }
      } else {
        String advice =
            distance <= nearest.length() / 2
                ? "did you mean " + nearest + "?"
                : "the keys are " + String.join(", ", defaultsByKey.keySet());
        throw new ConfigException(
            origin + ": unknown key " + ConfigException.quote(key) + "; " + advice);
      }
    }
  }

  private Optional<Setting> winner(String key) {
    Setting last = null;
    for (Entry entry : entries) {
      if (entry.setting().key().equals(key)) {
        last = entry.setting();
      }
    }
    return Optional.ofNullable(last);
  }

  private void addDistinct(List<Setting> source) {
    Map<String, Setting> seen = new HashMap<>();
    for (Setting setting : source) {
      Setting first = seen.putIfAbsent(setting.key(), setting);
      if (first != null) {
        throw setting.refusal(
            "it is already set to "
                + ConfigException.quote(first.text())
                + " by "
                + first.origin());
      }
      entries.add(new Entry(setting, false));
    }
  }

  private String nearestKey(String unknown) {
    String nearest = "";
    int least = Integer.MAX_VALUE;
    for (String key : defaultsByKey.keySet()) {
      int distance = distance(unknown, key);
      if (distance < least) {
        least = distance;
        nearest = key;
      }
    }
    return nearest;
  }

  private static int distance(String unknown, String key) {
    return new DamerauLevenshteinDistance().apply(unknown.toLowerCase(Locale.ROOT), key);
  }

  private static Setting parseOverride(String override) {
    int equals = override.indexOf('=');
    if (equals < 1) {
      throw new ConfigException(
          "--set " + ConfigException.quote(override) + ": expected key=value");
    }
    return new Setting(
        "--set", override.substring(0, equals).strip(), override.substring(equals + 1).strip());
  }
}
