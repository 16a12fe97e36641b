package io.ringstore.cli.local;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import io.ringstore.cli.join.Join;
import io.ringstore.cli.join.JoinOptions;
import io.ringstore.cli.join.Newcomer;
import io.ringstore.cli.shell.CommandException;
import io.ringstore.cli.shell.GlobalOptions;
import io.ringstore.cli.shell.Terminal;
import io.ringstore.cli.shell.UsageException;
import io.ringstore.server.config.NodeConfig;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "add",
    description = {
      "Add nodes to the cluster, and wait until they are normal.",
      "They take the next numbers, and are dealt into the racks like the others. Numbers are not used twice."
    },
    footer = {
      "  ringstore local add --nodes 2",
      "  ringstore local add --replace node2",
      "  ringstore local add --nodes 3 --dc west"
    })
final class AddCommand extends LocalSubcommand {
  private final Terminal terminal;

  @Option(names = "--nodes", paramLabel = "N", description = "How many. Default: 1.")
  private int count = 1;

  @Mixin private final JoinOptions asked = new JoinOptions();

  private final List<Newcomer> newcomers = new ArrayList<>();
  private @Nullable Join join;

  AddCommand(GlobalOptions options, Terminal terminal) {
    super(options);
    this.terminal = terminal;
  }

  /** The wait comes after the directory is unlocked, so that other commands work during a join. */
  @Override
  public Integer call() throws IOException, InterruptedException {
    if (count < 1 || (count > 1 && asked.replaces())) {
      throw new UsageException("--nodes must be 1 or more, and 1 with --replace");
    }
    try {
      int status = super.call();
      if (!newcomers.isEmpty()) {
        requireNonNull(join).await(newcomers);
      }
      return status;
    } finally {
      if (join != null) {
        join.close();
      }
    }
  }

  @Override
  void run(ClusterDirectory directory) throws IOException, InterruptedException {
    SortedMap<String, String> given = asked.settings(UpOptions.PER_NODE_KEYS);
    given.keySet().forEach(UpOptions::refuseTlsKey);
    List<String> contacts =
        LocalCluster.running(directory.members(directory.nodes())).stream()
            .map(LocalNode::address)
            .toList();
    LocalSettings settings = directory.settings();
    if (settings == null || contacts.isEmpty()) {
      throw new CommandException("no node of the cluster runs; run `ringstore local up` first");
    }
    given.put("join", String.join(",", contacts));
    Join steps = new Join(contacts, directory.credentials(), asked, options, terminal);
    join = steps;
    for (int i = 0; i < count; i++) {
      settings = settings.plus(placed(given, settings, directory, steps));
    }
    List<LocalNode> nodes =
        directory.nodes(settings).subList(settings.lastNumber() - count, settings.lastNumber());
    List<NodeConfig> configs =
        nodes.stream().map(node -> node.config(terminal.environment())).toList();
    LocalCluster.requireUnclaimed(nodes);
    for (NodeConfig config : configs) {
      steps.check(config);
    }
    if (asked.isDryRun()) {
      steps.preview(configs);
      return;
    }
    directory.remember(settings);
    for (LocalNode node : nodes) {
      newcomers.add(
          new Newcomer(
              node.name(),
              node.data(),
              node.start(terminal.environment(), asked.replaceSetting())));
    }
  }

  /** The own settings of the next node. Unless it replaces one, it has a rack by its number. */
  private SortedMap<String, String> placed(
      SortedMap<String, String> given,
      LocalSettings settings,
      ClusterDirectory directory,
      Join steps) {
    NodeConfig draft =
        Iterables.getLast(directory.nodes(settings.plus(given))).config(terminal.environment());
    Predicate<String> isSet =
        key ->
            given.containsKey(key)
                || (!asked.replaces()
                    && (key.equals("rack") || settings.overrides().containsKey(key)));
    SortedMap<String, String> own = new TreeMap<>(given);
    own.putAll(steps.place(draft, isSet));
    return own;
  }
}
