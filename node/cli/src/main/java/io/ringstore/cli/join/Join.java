package io.ringstore.cli.join;

import com.google.common.base.Strings;
import io.ringstore.cli.shell.AmountText;
import io.ringstore.cli.shell.GlobalOptions;
import io.ringstore.cli.shell.JsonObject;
import io.ringstore.cli.shell.Terminal;
import io.ringstore.cli.topology.PlanView;
import io.ringstore.cli.topology.PlanWatch;
import io.ringstore.client.Credentials;
import io.ringstore.client.RingstoreClient;
import io.ringstore.model.metadata.NodeRole;
import io.ringstore.server.config.NodeConfig;
import io.ringstore.v1.JoinPreview;
import io.ringstore.v1.Member;
import io.ringstore.v1.NodeStatus;
import io.ringstore.v1.Plan;
import io.ringstore.v1.StartPlanRequest;
import java.io.IOException;
import java.time.Clock;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** The steps of adding nodes to a cluster, from one look at it to their being normal. */
public final class Join implements AutoCloseable {
  private final RingstoreClient client;
  private final JoinOptions asked;
  private final GlobalOptions options;
  private final Terminal terminal;
  private final Survey survey;
  private final HostChecks checks;

  /** Throws unless one of the contact points answers as a member. */
  public Join(
      List<String> contacts,
      Credentials credentials,
      JoinOptions asked,
      GlobalOptions options,
      Terminal terminal) {
    this.asked = asked;
    this.options = options;
    this.terminal = terminal;
    client = RingstoreClient.builder().contactPoints(contacts).credentials(credentials).build();
    try {
      survey = Survey.take(client, Clock.systemUTC());
    } catch (RuntimeException e) {
      client.close();
      throw e;
    }
    checks = new HostChecks(survey, asked);
  }

  Survey survey() {
    return survey;
  }

  HostChecks checks() {
    return checks;
  }

  /** The variable that gives a setting. */
  public static String variable(String key) {
    return "RINGSTORE_" + key.toUpperCase(Locale.ROOT);
  }

  /** See {@link Place#choose}. A key in the environment counts as set too. */
  public Map<String, String> place(NodeConfig config, Predicate<String> isSet) {
    return Place.choose(
        survey, asked, config, isSet.or(key -> terminal.environment().containsKey(variable(key))));
  }

  /** Throws if this host or the cluster is not fit for a new node with these settings. */
  public void check(NodeConfig config) throws IOException {
    long bytes = checks.requireWelcome(config);
    checks.requireFitHost(config);
    String share =
        config.role() == NodeRole.COORDINATOR ? "no data" : "about " + AmountText.size(bytes);
    terminal.note(
        "%s: Java %d, ports, clock and disk are fine; it will store %s."
            .formatted(config.name(), Runtime.version().feature(), share));
  }

  public void preview(List<NodeConfig> configs) throws IOException, InterruptedException {
    if (configs.stream().allMatch(config -> config.role() == NodeRole.COORDINATOR)) {
      String names = configs.stream().map(NodeConfig::name).collect(Collectors.joining(", "));
      Plan plan = Plan.newBuilder().setDescription("join " + names + " to coordinate").build();
      PlanView.dryRun(client, plan, options, terminal);
      return;
    }
    JoinPreview.Builder nodes = JoinPreview.newBuilder();
    for (NodeConfig config : configs) {
      nodes
          .addNodesBuilder()
          .setName(config.name())
          .setDc(config.dc())
          .setRack(config.rack())
          .setVnodes(config.vnodes())
          .setReplace(Strings.nullToEmpty(asked.replace));
    }
    new PlanWatch(client, terminal).untilPlansMayStart();
    PlanView.dryRun(client, StartPlanRequest.newBuilder().setJoin(nodes), options, terminal);
  }

  /** Shows progress until the nodes are normal, and then reports on them. */
  public void await(List<Newcomer> newcomers) throws IOException, InterruptedException {
    Arrivals arrivals = new Arrivals(client, newcomers, !asked.noWait);
    new PlanWatch(client, terminal).until(arrivals);
    List<NodeStatus> nodes = arrivals.entries();
    options.report(
        nodes.stream().map(Join::sentence).toList(),
        new JsonObject().put("nodes", nodes.stream().map(Join::json).toList()));
  }

  private static String sentence(NodeStatus node) {
    String who =
        node.getMember().getName() + " at " + node.getMember().getAddress() + " is " + state(node);
    if (!Arrivals.hasJoined(node)) {
      return who + ". See `ringstore plan show`.";
    }
    return who
        + (node.getMember().getCoordinatorOnly()
            ? ", as a coordinator."
            : ", and owns " + AmountText.percent(node.getOwns()) + " of the ring.");
  }

  private static JsonObject json(NodeStatus node) {
    Member member = node.getMember();
    return new JsonObject()
        .put("name", member.getName())
        .put("address", member.getAddress())
        .put("dc", member.getDc())
        .put("rack", member.getRack())
        .put("role", NodeRole.of(member).toString())
        .put("state", state(node))
        .put("tokens", node.getTokens())
        .put("owns", node.getOwns());
  }

  private static String state(NodeStatus node) {
    return node.getMember().getState().name().toLowerCase(Locale.ROOT);
  }

  @Override
  public void close() {
    client.close();
  }
}
