package io.ringstore.bench;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A new folder for one cluster, and the commands that run in it. Closing it stops the cluster and
 * removes the folder. That also happens when the JVM is told to end.
 */
final class Workspace implements AutoCloseable {
  private final Path dir;
  private final Map<String, String> variables = new HashMap<>();
  private @Nullable Process running;
  private List<String> stopCommand = List.of();
  private boolean closed;

  Workspace(Path parent) throws IOException {
    dir = Files.createTempDirectory(Files.createDirectories(parent), "run").toAbsolutePath();
    Runtime.getRuntime().addShutdownHook(new Thread(this::close));
  }

  Path file(String name) {
    return dir.resolve(name);
  }

  /** Where the nodes' folders go. */
  Path cluster() {
    return file("cluster");
  }

  /** Names the command that stops the cluster. Call it before the one that starts it. */
  synchronized void stopWith(Object... command) {
    stopCommand = words(command);
  }

  /** Gives later commands an environment variable, unless this process has one of that name. */
  void setUnlessInherited(String variable, String value) {
    variables.put(variable, value);
  }

  /** Runs a command to its end, and returns how long it took. */
  Duration run(Object... command) throws IOException, InterruptedException {
    return runInto(file("stdout"), command);
  }

  Duration runInto(Path output, Object... command) throws IOException, InterruptedException {
    Path errors = file("stderr");
    ProcessBuilder builder =
        new ProcessBuilder(words(command))
            .redirectOutput(output.toFile())
            .redirectError(errors.toFile());
    variables.forEach(builder.environment()::putIfAbsent);
    long start = System.nanoTime();
    if (start(builder).waitFor() != 0) {
      throw new IOException(
          String.join(" ", builder.command()) + " failed:\n" + Files.readString(errors).strip());
    }
    return Duration.ofNanos(System.nanoTime() - start);
  }

  @Override
  public synchronized void close() {
    if (closed) {
      return;
    }
    closed = true;
    try {
      if (running != null) {
        running.destroy();
        running.waitFor();
      }
      if (!stopCommand.isEmpty() && Files.exists(cluster())) {
        ProcessBuilder stop =
            new ProcessBuilder(stopCommand)
                .redirectOutput(Redirect.DISCARD)
                .redirectError(file("stop").toFile());
        if (stop.start().waitFor() != 0) {
          throw new IOException(Files.readString(file("stop")).strip());
        }
      }
      MoreFiles.deleteRecursively(dir, RecursiveDeleteOption.ALLOW_INSECURE);
    } catch (IOException | InterruptedException e) {
      throw new IllegalStateException("could not clean up " + dir + "; nodes may still run", e);
    }
  }

  private synchronized Process start(ProcessBuilder builder) throws IOException {
    if (closed) {
      throw new IOException("stopped");
    }
    running = builder.start();
    return running;
  }

  private static List<String> words(Object[] command) {
    return Arrays.stream(command).map(String::valueOf).toList();
  }
}
