package io.ringstore.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.encoder.PatternLayoutEncoder;
import ch.qos.logback.classic.spi.Configurator;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.ConsoleAppender;
import ch.qos.logback.core.OutputStreamAppender;
import ch.qos.logback.core.rolling.FixedWindowRollingPolicy;
import ch.qos.logback.core.rolling.RollingFileAppender;
import ch.qos.logback.core.rolling.SizeBasedTriggeringPolicy;
import ch.qos.logback.core.spi.ContextAwareBase;
import ch.qos.logback.core.util.Duration;
import ch.qos.logback.core.util.FileSize;
import com.google.common.base.CharMatcher;
import io.ringstore.server.disk.StartException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.slf4j.Logger;

/**
 * Logs to standard error, until it is given a directory. It is code because parsing XML would slow
 * every start; an operator's {@code -Dlogback.configurationFile} replaces it.
 */
public final class LogSetup extends ContextAwareBase implements Configurator {
  static final long FILE_BYTES = 16 << 20;
  static final int OLD_FILES = 7;

  private static final String AUDIT = "audit";
  private static final String LINE =
      "%d{yyyy-MM-dd'T'HH:mm:ss.SSSX,UTC} %-5level %logger{0}: %msg%n";
  private static final String AUDIT_LINE = "%msg%n";

  /** Logback's pattern for the names of old files has no way to quote these. */
  private static final CharMatcher SPECIAL = CharMatcher.anyOf("%\\");

  @Override
  public ExecutionStatus configure(LoggerContext logs) {
    if (System.getProperty("logback.configurationFile") != null) {
      return ExecutionStatus.INVOKE_NEXT_IF_ANY;
    }
    send(logs, Logger.ROOT_LOGGER_NAME, LINE, standardError());
    send(logs, AUDIT, AUDIT_LINE, standardError());
    logs.getLogger(Logger.ROOT_LOGGER_NAME).setLevel(Level.WARN);
    logs.getLogger("io.ringstore").setLevel(Level.INFO);
    logs.getLogger(AUDIT).setLevel(Level.INFO);
    logs.getLogger(AUDIT).setAdditive(false);
    return ExecutionStatus.DO_NOT_INVOKE_NEXT_IF_ANY;
  }

  /**
   * Logs to files from now on. They carry the node's name, so that nodes can share a directory.
   *
   * @throws StartException if they cannot be written
   */
  static void useDirectory(LoggerContext logs, Path directory, String node, long fileBytes) {
    if (SPECIAL.matchesAnyOf(directory.toString())) {
      throw new StartException("log_dir is " + directory + "; choose one with no % or \\ in it");
    }
    try {
      Files.createDirectories(directory);
      send(
          logs,
          AUDIT,
          AUDIT_LINE,
          rotating(logs, directory.resolve(node + ".audit.log"), fileBytes));
      send(
          logs,
          Logger.ROOT_LOGGER_NAME,
          LINE,
          rotating(logs, directory.resolve(node + ".log"), fileBytes));
    } catch (IOException e) {
      throw new StartException("cannot write logs in log_dir " + directory + ": " + e, e);
    }
  }

  private static ConsoleAppender<ILoggingEvent> standardError() {
    ConsoleAppender<ILoggingEvent> appender = new ConsoleAppender<>();
    appender.setTarget("System.err");
    return appender;
  }

  private static OutputStreamAppender<ILoggingEvent> rotating(
      LoggerContext logs, Path file, long fileBytes) throws IOException {
    // Logback would only note that it cannot open the file, and then drop every line.
    Files.newOutputStream(file, StandardOpenOption.CREATE, StandardOpenOption.APPEND).close();
    RollingFileAppender<ILoggingEvent> appender = new RollingFileAppender<>();
    appender.setContext(logs);
    appender.setFile(file.toString());
    FixedWindowRollingPolicy names = new FixedWindowRollingPolicy();
    names.setContext(logs);
    names.setParent(appender);
    names.setFileNamePattern(file + ".%i");
    names.setMaxIndex(OLD_FILES);
    names.start();
    SizeBasedTriggeringPolicy<ILoggingEvent> size = new SizeBasedTriggeringPolicy<>();
    size.setContext(logs);
    size.setMaxFileSize(new FileSize(fileBytes));
    size.setCheckIncrement(new Duration(0)); // By default a flood could run on for a minute.
    size.start();
    appender.setRollingPolicy(names);
    appender.setTriggeringPolicy(size);
    return appender;
  }

  /** Makes {@code appender} the logger's only one. */
  private static void send(
      LoggerContext logs,
      String logger,
      String pattern,
      OutputStreamAppender<ILoggingEvent> appender) {
    PatternLayoutEncoder encoder = new PatternLayoutEncoder();
    encoder.setContext(logs);
    encoder.setPattern(pattern);
    encoder.setCharset(UTF_8);
    encoder.start();
    appender.setContext(logs);
    appender.setName(logger);
    appender.setEncoder(encoder);
    appender.start();
    logs.getLogger(logger).detachAndStopAllAppenders();
    logs.getLogger(logger).addAppender(appender);
  }
}
