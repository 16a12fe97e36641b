package io.ringstore.cli.process;

import static java.util.Objects.requireNonNull;

import io.ringstore.cli.shell.CommandException;
import io.ringstore.cli.shell.GivenCredentials;
import io.ringstore.server.config.NodeConfig;
import java.io.File;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A node's process, as a command that waits for it sees it. It outlives the command. */
public final class NodeProcess {
  private static final String MAIN_CLASS = "io.ringstore.server.NodeMain";

  private final String name;
  private final ProcessFiles files;
  private final long logStart;

  /** Null if an earlier command started it. */
  private final @Nullable Process child;

  private NodeProcess(String name, ProcessFiles files, long logStart, @Nullable Process child) {
    this.name = name;
    this.files = files;
    this.logStart = logStart;
    this.child = child;
  }

  /** One that runs already. */
  public static NodeProcess adopt(String name, ProcessFiles files) {
    return new NodeProcess(name, files, files.log().toFile().length(), null);
  }

  /**
   * Starts a node on this JVM's Java and classes, through the script that holds node flags.
   *
   * @param overrides settings, each as "key=value"
   */
  public static NodeProcess start(
      String name,
      ProcessFiles files,
      @Nullable Path config,
      List<String> overrides,
      Map<String, String> environment)
      throws IOException {
    File log = files.log().toFile();
    Files.createDirectories(requireNonNull(files.log().getParent()));
    ProcessBuilder builder =
        new ProcessBuilder(command(files, config, overrides, environment))
            .redirectInput(new File("/dev/null"))
            .redirectOutput(Redirect.appendTo(log))
            .redirectErrorStream(true);
    builder.environment().keySet().removeIf(variable -> variable.startsWith("RINGSTORE_"));
    builder.environment().putAll(environment);
    builder.environment().remove(GivenCredentials.TOKEN);
    // On the command line, it would bury the node's name in `ps`.
    builder.environment().put("CLASSPATH", System.getProperty("java.class.path"));
    long logStart = log.length();
    Process process = builder.start();
    try {
      Files.writeString(files.pid(), process.pid() + "\n");
    } catch (IOException e) {
      process.destroyForcibly();
      throw e;
    }
    return new NodeProcess(name, files, logStart, process);
  }

  private static List<String> command(
      ProcessFiles files,
      @Nullable Path config,
      List<String> overrides,
      Map<String, String> environment) {
    String scripts = System.getProperty("ringstore.scripts");
    if (scripts == null) {
      throw new CommandException("cannot find the scripts that start nodes; run scripts/ringstore");
    }
    List<String> command = new ArrayList<>();
    command.add(Path.of(scripts, "lib", "node-jvm").toString());
    command.add("--detach");
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.add(files.mark());
    command.addAll(NodeConfig.load(config, environment, overrides).memory().jvmFlags());
    String build = System.getProperty("ringstore.build");
    if (build != null) {
      // Naming a missing archive would also turn off the JDK's own.
      if (Files.exists(Path.of(build, "classes.jsa"))) {
        command.add("-XX:SharedArchiveFile=" + Path.of(build, "classes.jsa"));
      }
      // This also tells the launcher, which reads `ps`, that the build is in use.
      command.add("-Djava.library.path=" + Path.of(build, "native"));
    }
    command.add(MAIN_CLASS);
    if (config != null) {
      command.addAll(List.of("--config", config.toString()));
    }
    overrides.forEach(override -> command.addAll(List.of("--set", override)));
    return command;
  }

  public boolean isAlive() throws IOException {
    return child != null ? child.isAlive() : files.process().isPresent();
  }

  /** Throws, with the node's last words, if the process has ended {@code when}. */
  public void requireAlive(String when) throws IOException {
    if (!isAlive()) {
      throw new CommandException(
          "%s ended%s %s: %s"
              .formatted(
                  name,
                  child == null ? "" : " with status " + child.exitValue(),
                  when,
                  lastWords()));
    }
  }

  /** The end of this run's log, and where the rest is. */
  public String lastWords() throws IOException {
    return files.lastWords(logStart) + " (its log is " + files.log() + ")";
  }

  /** Does nothing to a process that an earlier command started. */
  public void kill() throws IOException, InterruptedException {
    if (child != null) {
      child.destroyForcibly().waitFor();
      Files.deleteIfExists(files.pid());
    }
  }
}
