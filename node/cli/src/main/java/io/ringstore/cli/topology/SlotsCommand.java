package io.ringstore.cli.topology;

import com.google.common.collect.Maps;
import io.ringstore.cli.shell.ExitStatus;
import io.ringstore.cli.shell.GlobalOptions;
import io.ringstore.cli.shell.JsonObject;
import io.ringstore.cli.shell.Terminal;
import io.ringstore.cli.shell.TextTable;
import io.ringstore.client.RingstoreClient;
import io.ringstore.model.metadata.Metadata;
import io.ringstore.ring.Placement;
import io.ringstore.ring.RedisSlots;
import io.ringstore.ring.TokenRing;
import io.ringstore.v1.GetClusterRequest;
import io.ringstore.v1.Member;
import io.ringstore.v1.SlotMove;
import io.ringstore.v1.StartPlanRequest;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code ringstore slots}. */
@Command(
    name = "slots",
    description = "List and move the 16,384 slots by which redis-slots keyspaces place their keys.",
    subcommands = {SlotsCommand.ListAll.class, SlotsCommand.Move.class})
public final class SlotsCommand {
  private SlotsCommand() {}

  @Command(
      name = "list",
      description = "List the slots of which each node is the first replica in its data centre.",
      footer = {"  ringstore slots list", "  ringstore slots list --keyspace carts"})
  static final class ListAll implements Runnable {
    private final GlobalOptions options;
    private final Terminal terminal;

    @Option(
        names = "--keyspace",
        paramLabel = "KEYSPACE",
        description = "Instead, all slots of which it holds a replica in this keyspace.")
    private String keyspace = "";

    ListAll(GlobalOptions options, Terminal terminal) {
      this.options = options;
      this.terminal = terminal;
    }

    @Override
    public void run() {
      Metadata metadata;
      try (RingstoreClient client = options.connect()) {
        metadata = Metadata.of(client.admin().getCluster(GetClusterRequest.getDefaultInstance()));
      }
      List<Member> holders = metadata.layout().holders();
      List<SlotSet> held = slotsByHolder(metadata);
      TextTable table = new TextTable("Node", "DC", "Count", "Slots").alignRight(2);
      for (int i = 0; i < holders.size(); i++) {
        Member member = holders.get(i);
        SlotSet slots = held.get(i);
        if (options.json()) {
          terminal
              .out()
              .println(
                  new JsonObject()
                      .put("node", member.getName())
                      .put("dc", member.getDc())
                      .put("count", slots.size())
                      .put(
                          "slots",
                          slots.runs().stream()
                              .map(run -> List.of(run.getFirst(), run.getLast()))
                              .toList()));
        } else {
          table.add(
              member.getName(), member.getDc(), Integer.toString(slots.size()), slots.toString());
        }
      }
      if (!options.json()) {
        table.print(terminal.out());
      }
    }

    private List<SlotSet> slotsByHolder(Metadata metadata) {
      TokenRing ring = metadata.layout().ring();
      Placement placement =
          Placement.of(
              ring,
              keyspace.isEmpty()
                  ? Maps.transformValues(metadata.layout().nodesByDc(), nodes -> 1)
                  : metadata.keyspace(keyspace).getReplicationMap());
      List<SlotSet> held = ring.nodes().stream().map(node -> new SlotSet()).toList();
      for (int slot = 0; slot < RedisSlots.COUNT; slot++) {
        for (int node : placement.replicas(ring.rangeOf(RedisSlots.token(slot)))) {
          held.get(node).add(slot, slot);
        }
      }
      return held;
    }
  }

  @Command(
      name = "move",
      description = {
        "Make a node the first replica of some slots, while the cluster serves.",
        "It takes the place of their present first replica in its data centre. All keyspaces share the ring, so their keys in the same part of it move too."
      },
      footer = {
        "  ringstore slots move 100-199 --to node2",
        "  ringstore slots move 7,4000-4095 --to node2 --dry-run"
      })
  static final class Move implements Callable<Integer> {
    private final GlobalOptions options;

    @Parameters(
        arity = "1..*",
        paramLabel = "SLOTS",
        description = "Slots and ranges of them, from 0 to 16383.")
    private List<String> slots = new ArrayList<>();

    @Option(
        names = "--to",
        required = true,
        paramLabel = "NODE",
        description = "The node that gains them.")
    private String gainer = "";

    @Mixin private final PlanOptions plan;

    Move(GlobalOptions options, Terminal terminal) {
      this.options = options;
      this.plan = new PlanOptions(options, terminal);
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
      SlotMove.Builder move =
          SlotMove.newBuilder()
              .setTo(gainer)
              .addAllSlots(SlotSet.parse(String.join(",", slots)).runs());
      try (RingstoreClient client = options.connect()) {
        plan.run(client, StartPlanRequest.newBuilder().setMoveSlots(move), null);
      }
      return ExitStatus.DONE;
    }
  }
}
