package io.ringstore.cli.ring;

import io.ringstore.cli.shell.AmountText;
import io.ringstore.cli.shell.JsonObject;
import io.ringstore.cli.shell.TerminalText;
import io.ringstore.v1.Availability;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Which data lacks a quorum, and what more could fail, for people or as JSON. */
public final class AvailabilityView {
  private AvailabilityView() {}

  /** Whether all of the keyspace's data has a quorum, overall and in each data centre. */
  public static boolean isWhole(Availability keyspace) {
    return keyspace.getWithoutQuorum() == 0 && keyspace.getWithoutLocalQuorum() == 0;
  }

  /** Keyspaces that stand alike share a line. */
  public static List<String> lines(List<Availability> keyspaces) {
    Map<String, List<String>> namesByVerdict = new LinkedHashMap<>();
    for (Availability keyspace : keyspaces) {
      namesByVerdict
          .computeIfAbsent(verdict(keyspace), verdict -> new ArrayList<>())
          .add(keyspace.getKeyspace());
    }
    return namesByVerdict.entrySet().stream()
        .map(alike -> named(alike.getValue()) + ": " + alike.getKey())
        .map(TerminalText::escape)
        .toList();
  }

  public static List<JsonObject> json(List<Availability> keyspaces) {
    return keyspaces.stream()
        .map(
            keyspace ->
                new JsonObject()
                    .put("keyspace", keyspace.getKeyspace())
                    .put("without_quorum", keyspace.getWithoutQuorum())
                    .put("without_local_quorum", keyspace.getWithoutLocalQuorum())
                    .put("spare_nodes", keyspace.getSpareNodes())
                    .put("survives_rack", keyspace.getSurvivesRack())
                    .put("survives_dc", keyspace.getSurvivesDc()))
        .toList();
  }

  private static String named(List<String> keyspaces) {
    return (keyspaces.size() == 1 ? "Keyspace " : "Keyspaces ") + String.join(", ", keyspaces);
  }

  private static String verdict(Availability keyspace) {
    String overall =
        keyspace.getWithoutQuorum() > 0
            ? AmountText.percent(keyspace.getWithoutQuorum()) + " of the data lacks a quorum"
            : "all data has a quorum, " + margin(keyspace);
    return keyspace.getWithoutLocalQuorum() > keyspace.getWithoutQuorum()
        ? overall
            + "; "
            + AmountText.percent(keyspace.getWithoutLocalQuorum())
            + " lacks a local quorum in some data centre"
        : overall;
  }

  private static String margin(Availability keyspace) {
    int spare = keyspace.getSpareNodes();
    if (spare == 0) {
      return "but some would lose it with one more node";
    }
    return "and keeps it without any "
        + (spare == 1 ? "one node" : spare + " nodes")
        + (keyspace.getSurvivesRack() ? " or any one rack" : "")
        + (keyspace.getSurvivesDc() ? " or any one data centre" : "");
  }
}
