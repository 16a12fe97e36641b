package io.ringstore.cli.join;

import static java.util.Objects.requireNonNull;

import com.google.common.net.HostAndPort;
import com.google.common.net.InetAddresses;
import io.ringstore.cli.process.Listening;
import io.ringstore.cli.shell.AmountText;
import io.ringstore.cli.shell.CommandException;
import io.ringstore.cli.shell.UsageException;
import io.ringstore.cli.topology.OkToStopCommand;
import io.ringstore.model.failure.Limits;
import io.ringstore.model.metadata.NodeRole;
import io.ringstore.server.config.NodeConfig;
import io.ringstore.server.tls.NodeTls;
import io.ringstore.v1.Member;
import io.ringstore.v1.NodeStatus;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Refuses, before anything is written or started, a node that could not join or should not. */
final class HostChecks {
  /** Beyond this, a node would not trust its clock. */
  private static final long CLOCK_LIMIT_MICROS = Limits.CLOCK_BOUND_MICROS / 2;

  private final Survey survey;
  private final JoinOptions asked;

  HostChecks(Survey survey, JoinOptions asked) {
    this.survey = survey;
    this.asked = asked;
  }

  static String addressOf(NodeConfig config) {
    return config.advertise().orElse(config.listen()).toString();
  }

  /** For any node that is about to start. */
  void requireFitHost(NodeConfig config) throws IOException {
    config.requireGuarded();
    config.tls().ifPresent(files -> new NodeTls(files).close());
    for (HostAndPort address :
        Stream.concat(Stream.of(config.listen()), config.httpListen().stream()).toList()) {
      if (!Listening.isPossible(address.getHost(), address.getPort())) {
        throw new CommandException(
            "%s cannot listen on %s: the port is taken or not allowed, or the address is not this host's"
                .formatted(config.name(), address));
      }
    }
    if (isLoopback(addressOf(config))
        && survey.holders().stream().noneMatch(node -> isLoopback(node.getMember().getAddress()))) {
      throw new UsageException(
          "the other nodes could not reach "
              + addressOf(config)
              + "; give --listen an address of this host on their network");
    }
    long ahead = survey.clockAheadMicros();
    if (Math.abs(ahead) > CLOCK_LIMIT_MICROS) {
      throw new CommandException(
          "this host's clock is %d ms %s the cluster's; synchronise it with NTP or chrony"
              .formatted(Math.abs(ahead) / 1_000, ahead > 0 ? "ahead of" : "behind"));
    }
    Path home = existingPart(config.dataDir());
    if (!Files.isDirectory(home) || !Files.isWritable(home)) {
      throw new CommandException(home + " is not a directory that this user can write to");
    }
  }

  /** For a node that is no member yet. Gives about how many bytes it will store. */
  long requireWelcome(NodeConfig config) throws IOException {
    NodeStatus dead = asked.replace == null ? null : survey.named(asked.replace);
    if (dead != null && dead.getUp()) {
      throw new CommandException(
          asked.replace
              + " is up, and only a dead node can be replaced; to retire it, add a node and decommission it");
    }
    if (dead != null && NodeRole.of(dead.getMember()) != config.role()) {
      throw new UsageException(
          "%s has the role %s, and its replacement must have it too"
              .formatted(asked.replace, NodeRole.of(dead.getMember())));
    }
    survey
        .find(
            member ->
                (member.getName().equals(config.name())
                        || member.getAddress().equals(addressOf(config)))
                    && (dead == null || !member.equals(dead.getMember())))
        .filter(other -> other.getUp() || !config.autoReplace())
        .ifPresent(HostChecks::refuseClash);
    if (!OkToStopCommand.hasMetadataMajority(survey.status(), List.of())) {
      throw new CommandException(
          "most metadata voters are down, so no node can join; start them, or see: ringstore cluster recover");
    }
    if (config.role() == NodeRole.COORDINATOR) {
      return 0;
    }
    long bytes =
        survey.expectedBytes(
            config.dc(), dead == null ? config.vnodes() : dead.getTokens(), dead != null);
    long free = Files.getFileStore(existingPart(config.dataDir())).getUsableSpace();
    if (free < bytes && !asked.skipDiskCheck) {
      throw new CommandException(
          "%s has %s free, and its share is about %s; make room, lower --weight, or add --skip-disk-check if the data compresses well"
              .formatted(config.dataDir(), AmountText.size(free), AmountText.size(bytes)));
    }
    return bytes;
  }

  private static void refuseClash(NodeStatus other) {
    Member member = other.getMember();
    throw new CommandException(
        "member %s at %s has this node's name or address, but another data directory; %s"
            .formatted(
                member.getName(),
                member.getAddress(),
                other.getUp()
                    ? "choose another --name or --listen"
                    : "if that is lost, add: --replace " + member.getName()));
  }

  private static boolean isLoopback(String address) {
    String host = HostAndPort.fromString(address).getHost();
    return host.equals("localhost")
        || (InetAddresses.isInetAddress(host) && InetAddresses.forString(host).isLoopbackAddress());
  }

  private static Path existingPart(Path path) {
    Path part = path.toAbsolutePath();
    while (!Files.exists(part)) {
      part = requireNonNull(part.getParent());
    }
    return part;
  }
}
