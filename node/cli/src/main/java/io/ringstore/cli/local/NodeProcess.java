package io.ringstore.cli.local;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.ringstore.cli.shell.CommandException;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A node's process that this command has just started. It outlives the command. */
final class NodeProcess {
  private static final String MAIN_CLASS = "io.ringstore.server.NodeMain";
  private static final int LOG_TAIL_BYTES = 1 << 16;

  private final LocalNode node;
  private final Process process;
  private final long logStart;

  private NodeProcess(LocalNode node, Process process, long logStart) {
    this.node = node;
    this.process = process;
    this.logStart = logStart;
  }

  /** Starts the node on this JVM's Java and classes, through the script that holds node flags. */
  static NodeProcess start(LocalNode node, Map<String, String> environment) throws IOException {
    String scripts = System.getProperty("ringstore.scripts");
    if (scripts == null) {
      throw new CommandException("cannot find the scripts that start nodes; run scripts/ringstore");
    }
    List<String> command = new ArrayList<>();
    command.add(Path.of(scripts, "lib", "node-jvm").toString());
    command.add("--detach");
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.add(node.mark());
    String build = System.getProperty("ringstore.build");
    if (build != null) {
      // This also tells the launcher, which reads `ps`, that the build is in use.
      command.add("-XX:SharedArchiveFile=" + Path.of(build, "classes.jsa"));
      command.add("-Djava.library.path=" + Path.of(build, "native"));
    }
    command.add(MAIN_CLASS);
    node.overrides().forEach(override -> command.addAll(List.of("--set", override)));

    Files.createDirectories(node.dir());
    File log = node.log().toFile();
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .redirectInput(new File("/dev/null"))
            .redirectOutput(Redirect.appendTo(log))
            .redirectErrorStream(true);
    builder.environment().putAll(environment);
    // On the command line, it would bury the node's name in `ps`.
    builder.environment().put("CLASSPATH", System.getProperty("java.class.path"));
    long logStart = log.length();
    Process process = builder.start();
    try {
      Files.writeString(node.pidFile(), process.pid() + "\n");
    } catch (IOException e) {
      process.destroyForcibly();
      throw e;
    }
    return new NodeProcess(node, process, logStart);
  }

  /** Throws, with the node's last words, if the process has ended. */
  void requireAlive() throws IOException {
    if (!process.isAlive()) {
      throw new CommandException(
          "%s ended with status %s while starting: %s (its log is %s)"
              .formatted(node.name(), process.exitValue(), lastWords(), node.log()));
    }
  }

  void kill() throws IOException, InterruptedException {
    process.destroyForcibly().waitFor();
    Files.deleteIfExists(node.pidFile());
  }

  /** The last lines of this run's log that are not part of a stack trace. */
  private String lastWords() throws IOException {
    try (InputStream log = Files.newInputStream(node.log())) {
      log.skipNBytes(Math.max(logStart, Files.size(node.log()) - LOG_TAIL_BYTES));
      List<String> lines =
          new String(log.readAllBytes(), UTF_8)
              .lines()
              .filter(line -> !line.isBlank() && !Character.isWhitespace(line.charAt(0)))
              .toList();
      return lines.isEmpty()
          ? "it printed nothing"
          : String.join(" / ", lines.subList(Math.max(0, lines.size() - 3), lines.size()));
    }
  }
}
