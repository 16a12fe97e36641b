package io.ringstore.cli.join;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import io.ringstore.cli.process.NodeProcess;
import io.ringstore.cli.process.ProcessFiles;
import io.ringstore.cli.shell.CommandException;
import io.ringstore.cli.shell.Terminal;
import io.ringstore.cli.shell.UsageException;
import io.ringstore.model.metadata.NodeRole;
import io.ringstore.server.config.NodeConfig;
import io.ringstore.server.disk.DataDirectory;
import io.ringstore.server.disk.StoredNode;
import io.ringstore.v1.Cluster;
import io.ringstore.v1.Member;
import io.ringstore.v1.NodeStatus;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/**
 * Takes one node of this host from wherever it stands to normal. It keeps no state of its own: the
 * data directory, the pid file and the cluster tell how far an earlier run came.
 */
final class Bootstrap {
  private final Path data;
  private final Path configPath;
  private final ConfigFile file;
  private final SortedMap<String, String> settings;
  private final JoinOptions asked;
  private final Terminal terminal;
  private final ProcessFiles files;

  /** Both paths are absolute. {@code settings} are those of the command line, and get added to. */
  Bootstrap(
      Path data,
      Path configPath,
      SortedMap<String, String> settings,
      JoinOptions asked,
      Terminal terminal)
      throws IOException {
    if (configPath.startsWith(data)) {
      throw new UsageException("the data directory must stay empty; name a --config outside it");
    }
    this.data = data;
    this.configPath = configPath;
    this.file = new ConfigFile(configPath);
    this.settings = settings;
    this.asked = asked;
    this.terminal = terminal;
    this.files = new ProcessFiles(beside("pid"), beside("log"));
    if (config().listen().getPort() == 0) {
      throw new UsageException("--listen needs a fixed port, not 0");
    }
    refuseFileOfAnotherNode();
  }

  private void refuseFileOfAnotherNode() throws IOException {
    if (!file.has("data_dir")) {
      return;
    }
    Path named =
        file.load(Map.of(), Maps.filterKeys(settings, key -> !key.equals("data_dir"))).dataDir();
    boolean same = Files.exists(named) && Files.exists(data) && Files.isSameFile(named, data);
    if (!same && StoredNode.read(named).cluster() != null) {
      throw new UsageException(
          configPath + " belongs to the node in " + named + "; name another --config");
    }
  }

  List<String> contacts() {
    return config().join();
  }

  boolean isSecure() {
    return config().tls().isPresent();
  }

  void run(Join join) throws IOException, InterruptedException {
    NodeStatus member = ownEntry(join.survey());
    if (member == null) {
      chooseName(join.survey());
      settings.putAll(join.place(config(), this::isSet));
    } else {
      refuseReplacing(join.survey(), member);
      Member known = member.getMember();
      Map.of("name", known.getName(), "dc", known.getDc(), "rack", known.getRack())
          .forEach(this::keep);
      keep("role", NodeRole.of(known).toString());
    }
    if (!asked.isDryRun()) {
      join.await(List.of(launch(join, member)));
    } else if (member == null) {
      join.check(config());
      join.preview(List.of(config()));
    } else {
      throw new CommandException(
          config().name()
              + " is a member already, so there is nothing to preview; see: ringstore plan show");
    }
  }

  /** Null if the data directory is not yet that of a member. */
  private @Nullable NodeStatus ownEntry(Survey survey) throws IOException {
    DataDirectory.requireUsable(data);
    StoredNode stored = StoredNode.read(data);
    Optional<NodeStatus> entry = survey.find(member -> member.getId().equals(stored.id()));
    Cluster cluster = stored.cluster();
    if (cluster != null && entry.isEmpty()) {
      String whose =
          cluster.getId().equals(survey.status().getClusterId())
              ? "a node that has been removed from this cluster"
              : "a node of another cluster";
      throw new CommandException(
          data
              + " holds the data of "
              + whose
              + "; to add this host, empty it or name another --data-dir");
    }
    return entry.orElse(null);
  }

  /** A node that has joined replaces nobody, and one that it has replaced is gone by then. */
  private void refuseReplacing(Survey survey, NodeStatus self) {
    String id = self.getMember().getId();
    Optional<NodeStatus> other =
        survey.find(member -> member.getName().equals(asked.replace) && !member.getId().equals(id));
    if (other.isPresent() && Arrivals.hasJoined(self)) {
      throw new CommandException(
          "%s holds the data of member %s; to replace %s, name an empty --data-dir"
              .formatted(data, self.getMember().getName(), other.get().getMember().getName()));
    }
  }

  private void keep(String key, String recorded) {
    String given = settings.put(key, recorded);
    if (given != null && !given.equals(recorded)) {
      throw new UsageException(
          "the cluster knows %s with %s %s, which cannot change to %s"
              .formatted(data, key, recorded, given));
    }
  }

  private void chooseName(Survey survey) {
    if (isSet("name")) {
      return;
    }
    NodeConfig config = config();
    String address = HostChecks.addressOf(config);
    Member dead = asked.replace == null ? null : survey.named(asked.replace).getMember();
    if (dead != null && dead.getAddress().equals(address)) {
      settings.put("name", dead.getName());
    } else {
      boolean taken =
          survey
              .find(member -> member.getName().equals(config.name()) && !member.equals(dead))
              .isPresent();
      settings.put("name", config.name() + (taken ? "-" + config.listen().getPort() : ""));
    }
  }

  private Newcomer launch(Join join, @Nullable NodeStatus member) throws IOException {
    NodeConfig config = config();
    boolean running = files.process().isPresent();
    if (!running && member != null && member.getUp()) {
      return new Newcomer(config.name(), data, null);
    }
    if (!running && member == null) {
      join.check(config);
    } else if (!running) {
      join.checks().requireFitHost(config);
    }
    Files.createDirectories(requireNonNull(configPath.getParent()));
    // Of two runs at once, the second must not overwrite the first one's pid file.
    try (FileChannel lock = FileChannel.open(beside("lock"), CREATE, WRITE)) {
      lock.lock();
      if (files.process().isPresent()) {
        terminal.note(config.name() + " runs already, with the settings that it was started with.");
        return new Newcomer(config.name(), data, NodeProcess.adopt(config.name(), files));
      }
      file.write(settings);
      // The environment would beat the file, and with it this command's options.
      Map<String, String> environment = new HashMap<>(terminal.environment());
      settings.keySet().forEach(key -> environment.remove(Join.variable(key)));
      NodeProcess process =
          NodeProcess.start(
              config.name(), files, configPath, List.of(asked.replaceSetting()), environment);
      terminal.note(
          "Started %s with %s; its log is %s.".formatted(config.name(), configPath, files.log()));
      return new Newcomer(config.name(), data, process);
    }
  }

  private boolean isSet(String key) {
    return settings.containsKey(key)
        || file.has(key)
        || terminal.environment().containsKey(Join.variable(key));
  }

  private NodeConfig config() {
    return file.load(terminal.environment(), settings);
  }

  private Path beside(String extension) {
    return Path.of(configPath.toString().replaceFirst("\\.ya?ml$", "") + "." + extension);
  }
}
