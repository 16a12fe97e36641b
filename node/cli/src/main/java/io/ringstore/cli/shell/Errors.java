package io.ringstore.cli.shell;

import com.google.common.base.Throwables;
import io.grpc.Status;
import io.ringstore.client.RingstoreException;
import io.ringstore.client.wire.TlsMismatch;
import io.ringstore.model.failure.Refusal;
import io.ringstore.server.config.ConfigException;
import io.ringstore.server.disk.StartException;
import io.ringstore.v1.Failure;
import io.ringstore.v1.Outcome;
import io.ringstore.v1.Reason;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.util.List;
import java.util.Objects;
import picocli.CommandLine;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.UnmatchedArgumentException;

/** Turns what a command throws into a line or two on standard error, and an exit status. */
public final class Errors
    implements CommandLine.IParameterExceptionHandler, CommandLine.IExecutionExceptionHandler {
  private final Terminal terminal;

  public Errors(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public int handleParseException(ParameterException error, String[] args) {
    CommandLine command = error.getCommandLine();
    if (!command.getSubcommands().isEmpty() && message(error).startsWith("Missing required sub")) {
      command.usage(terminal.err());
      return ExitStatus.USAGE;
    }
    String hint = "See `" + command.getCommandSpec().qualifiedName() + " --help`.";
    if (error instanceof UnmatchedArgumentException unmatched) {
      List<String> suggestions = unmatched.getSuggestions();
      if (!suggestions.isEmpty()) {
        hint = "Did you mean " + String.join(" or ", suggestions) + "? " + hint;
      }
    }
    terminal.error(message(error).replaceFirst("^Error: ", ""));
    terminal.note(hint);
    return ExitStatus.USAGE;
  }

  @Override
  public int handleExecutionException(Exception error, CommandLine command, ParseResult parsed) {
    // Futures and streams wrap what they throw, so the first cause that is understood speaks.
    for (Throwable cause : Throwables.getCausalChain(error)) {
      if (cause instanceof RingstoreException failed) {
        return report(failed.failure(), command.getCommand() instanceof Writes);
      } else if (cause instanceof Refusal refused) {
        return report(refused.failure(), command.getCommand() instanceof Writes);
      } else if (cause instanceof UsageException || cause instanceof ConfigException) {
        return report(message(cause), ExitStatus.USAGE);
      } else if (cause instanceof CommandException || cause instanceof StartException) {
        return report(message(cause), ExitStatus.FAILED);
      } else if (cause instanceof NoSuchFileException) {
        return report(message(cause) + ": no such file or directory", ExitStatus.USAGE);
      } else if (cause instanceof AccessDeniedException) {
        return report(message(cause) + ": permission denied", ExitStatus.FAILED);
      } else if (cause instanceof IOException) {
        return report(message(cause), ExitStatus.FAILED);
      }
    }
    terminal.error("a fault in ringstore itself; please report it with the lines below");
    Throwables.getStackTraceAsString(error)
        .lines()
        .forEach(line -> terminal.note(line.replace("\t", "  ")));
    return ExitStatus.FAILED;
  }

  private int report(Failure failure, boolean write) {
    terminal.error(failure.getMessage());
    if (failure.getMessage().endsWith(TlsMismatch.TLS_ONLY)) {
      terminal.note("Give --ca and --token-file, or set RINGSTORE_CA and RINGSTORE_TOKEN_FILE.");
    } else if (write) {
      terminal.note(
          failure.getOutcome() == Outcome.NOT_APPLIED
              ? "The write was not applied."
              : "The write's outcome is unknown: it may be stored, or may still appear.");
    }
    return statusOf(failure);
  }

  /** The exit status for a request that the cluster did not carry out. */
  public static int statusOf(Failure failure) {
    if (failure.getReason() == Reason.NOT_LINEARIZABLE) {
      return ExitStatus.USAGE;
    }
    return switch (Status.fromCodeValue(failure.getCode()).getCode()) {
      case INVALID_ARGUMENT, NOT_FOUND, ALREADY_EXISTS -> ExitStatus.USAGE;
      case UNAUTHENTICATED, PERMISSION_DENIED -> ExitStatus.NOT_ALLOWED;
      default -> ExitStatus.FAILED;
    };
  }

  private int report(String message, int status) {
    terminal.error(message);
    return status;
  }

  private static String message(Throwable error) {
    return Objects.requireNonNullElse(error.getMessage(), error.toString());
  }
}
