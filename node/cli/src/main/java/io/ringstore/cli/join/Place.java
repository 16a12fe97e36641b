package io.ringstore.cli.join;

import static java.util.Objects.requireNonNullElse;

import io.ringstore.cli.shell.UsageException;
import io.ringstore.model.failure.Limits;
import io.ringstore.model.metadata.NodeRole;
import io.ringstore.server.config.NodeConfig;
import io.ringstore.v1.Member;
import io.ringstore.v1.NodeStatus;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;

/** Chooses the data centre, rack and weight of a new node where nobody has, to suit the cluster. */
final class Place {
  private Place() {}

  /**
   * The settings to add.
   *
   * @param config the node's settings so far, defaults included
   * @param isSet whether a key has been given a value
   */
  static Map<String, String> choose(
      Survey survey, JoinOptions asked, NodeConfig config, Predicate<String> isSet) {
    Map<String, String> chosen = new TreeMap<>();
    if (asked.replace != null) {
      NodeStatus dead = survey.named(asked.replace);
      chosen.put("dc", dead.getMember().getDc());
      chosen.put("rack", dead.getMember().getRack());
      chosen.put("role", NodeRole.of(dead.getMember()).toString());
      chosen.keySet().removeIf(isSet);
      return chosen;
    }
    if (!isSet.test("dc")) {
      chosen.put("dc", obvious("dc", survey.holders(), Member::getDc, config.dc()));
    }
    if (!isSet.test("rack")) {
      chosen.put(
          "rack",
          obvious(
              "rack",
              survey.holdersIn(chosen.getOrDefault("dc", config.dc())),
              Member::getRack,
              config.rack()));
    }
    if (config.role() == NodeRole.COORDINATOR) {
      if (asked.weight != null) {
        throw new UsageException("--weight is a share of the data, and a coordinator holds none");
      }
    } else if (asked.weight != null || !isSet.test("vnodes")) {
      int typical = survey.typicalTokens();
      long tokens = Math.round(typical * requireNonNullElse(asked.weight, 1.0));
      if (tokens < 1 || tokens > Limits.VNODES) {
        throw new UsageException(
            "--weight %s gives %d tokens, where a typical member has %d; a node takes 1 to %d"
                .formatted(asked.weight, tokens, typical, Limits.VNODES));
      }
      chosen.put("vnodes", Long.toString(tokens));
    }
    return chosen;
  }

  /** A default must not found a new data centre or rack beside those that exist. */
  private static String obvious(
      String key, List<NodeStatus> nodes, Function<Member, String> property, String byDefault) {
    List<String> names =
        nodes.stream().map(NodeStatus::getMember).map(property).distinct().sorted().toList();
    if (names.size() == 1) {
      return names.get(0);
    } else if (names.isEmpty() || names.contains(byDefault)) {
      return byDefault;
    }
    throw new UsageException(
        "give --" + key + ": one of " + String.join(", ", names) + ", or a new one");
  }
}
