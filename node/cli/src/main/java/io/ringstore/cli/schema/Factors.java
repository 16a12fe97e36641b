package io.ringstore.cli.schema;

import com.google.common.primitives.Ints;
import io.ringstore.cli.shell.Assignment;
import io.ringstore.cli.shell.UsageException;
import io.ringstore.v1.Keyspace;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * The value of {@code --rf}: one number, or one for each named data centre.
 *
 * @param everywhere 0 if data centres are named
 */
public record Factors(int everywhere, Map<String, Integer> byDc) {
  /** Takes the parts between the commas. */
  public static Factors parse(List<String> parts) {
    if (parts.size() == 1 && !parts.get(0).contains("=")) {
      return new Factors(count(parts.get(0)), Map.of());
    }
    Map<String, Integer> byDc = new TreeMap<>();
    for (String part : parts) {
      Assignment dc = Assignment.parse(part.strip(), "DC=N");
      if (byDc.put(dc.name(), count(dc.value())) != null) {
        throw new UsageException("--rf names the data centre " + dc.name() + " twice");
      }
    }
    return new Factors(0, byDc);
  }

  /** Whether some data centre would have fewer replicas than the keyspace has there now. */
  boolean lower(Keyspace now) {
    return now.getReplicationMap().entrySet().stream()
        .anyMatch(dc -> byDc.getOrDefault(dc.getKey(), everywhere) < dc.getValue());
  }

  private static int count(String text) {
    Integer count = Ints.tryParse(text);
    if (count == null || count < 1) {
      throw new UsageException("--rf needs a number of replicas, 1 or more, not '" + text + "'");
    }
    return count;
  }
}
