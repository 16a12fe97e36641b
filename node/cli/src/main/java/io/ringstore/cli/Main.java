package io.ringstore.cli;

import io.ringstore.cli.backup.BackupCommand;
import io.ringstore.cli.host.ClusterCommand;
import io.ringstore.cli.host.NodeCommand;
import io.ringstore.cli.load.LoadCommand;
import io.ringstore.cli.local.LocalCommand;
import io.ringstore.cli.placement.PlacementCommand;
import io.ringstore.cli.repair.CheckCommand;
import io.ringstore.cli.repair.RepairCommand;
import io.ringstore.cli.ring.StatusCommand;
import io.ringstore.cli.ring.TokenCommand;
import io.ringstore.cli.ring.TopCommand;
import io.ringstore.cli.rows.AddCommand;
import io.ringstore.cli.rows.DeleteCommand;
import io.ringstore.cli.rows.GetCommand;
import io.ringstore.cli.rows.LocateCommand;
import io.ringstore.cli.rows.PutCommand;
import io.ringstore.cli.rows.QueryCommand;
import io.ringstore.cli.schema.KeyspaceCommand;
import io.ringstore.cli.schema.TableCommand;
import io.ringstore.cli.security.AccessCommand;
import io.ringstore.cli.security.TlsCommand;
import io.ringstore.cli.shell.Errors;
import io.ringstore.cli.shell.ExitStatus;
import io.ringstore.cli.shell.GlobalOptions;
import io.ringstore.cli.shell.Terminal;
import io.ringstore.cli.topology.PlanCommand;
import io.ringstore.cli.topology.RebalanceCommand;
import io.ringstore.cli.topology.SlotsCommand;
import io.ringstore.cli.transfer.ExportCommand;
import io.ringstore.cli.transfer.ImportCommand;
import io.ringstore.cluster.member.Release;
import java.util.Arrays;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Help.Ansi;
import picocli.CommandLine.Model.UsageMessageSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/**
 * The {@code ringstore} command.
 *
 * <p>A subcommand is a picocli command class in {@link #COMMANDS}. Its one constructor may ask for
 * the {@link GlobalOptions} and the {@link Terminal}. It reports a failure by throwing: {@link
 * Errors} chooses the message and the exit status.
 */
@Command(
    name = "ringstore",
    description = "A partitioned, replicated row store.",
    versionProvider = Main.Version.class,
    footer = {
      "",
      "Start with `ringstore demo`; `ringstore COMMAND --help` explains a command.",
      "Exit status: 0 done; 1 failed or unhealthy; 2 bad usage or input; 3 no such row, or condition not met; 4 not allowed."
    })
public final class Main {
  /** In the order of the help page. */
  private static final List<Class<?>> COMMANDS =
      List.of(
          DemoCommand.class,
          LocalCommand.class,
          NodeCommand.class,
          ClusterCommand.class,
          TlsCommand.class,
          AccessCommand.class,
          StatusCommand.class,
          TopCommand.class,
          PlanCommand.class,
          RebalanceCommand.class,
          SlotsCommand.class,
          KeyspaceCommand.class,
          TableCommand.class,
          PutCommand.class,
          AddCommand.class,
          GetCommand.class,
          QueryCommand.class,
          DeleteCommand.class,
          ImportCommand.class,
          ExportCommand.class,
          BackupCommand.class,
          LocateCommand.class,
          RepairCommand.class,
          CheckCommand.class,
          LoadCommand.class,
          PlacementCommand.class,
          TokenCommand.class);

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = ScopeType.INHERIT,
      order = 1000,
      description = "Show this help.")
  boolean help;

  @Option(names = "--version", versionHelp = true, order = 1001, description = "Show the release.")
  boolean version;

  private Main() {}

  static final class Version implements CommandLine.IVersionProvider {
    @Override
    public String[] getVersion() {
      return new String[] {"ringstore " + Release.VERSION};
    }
  }

  public static void main(String[] args) {
    System.exit(run(Terminal.ofProcess(), args));
  }

  /** Runs one command line and returns its exit status. */
  public static int run(Terminal terminal, String... args) {
    GlobalOptions options = new GlobalOptions(terminal);
    CommandLine root = new CommandLine(new Main(), new CommandFactory(options, terminal));
    root.addMixin("global", options);
    commandsFor(args).forEach(root::addSubcommand);
    layOutHelp(root);
    Errors errors = new Errors(terminal);
    int status =
        root.setOut(terminal.out())
            .setErr(terminal.err())
            .setExpandAtFiles(false)
            .setCaseInsensitiveEnumValuesAllowed(true)
            .setUsageHelpWidth(100)
            .setUsageHelpLongOptionsMaxWidth(30)
            .setColorScheme(CommandLine.Help.defaultColorScheme(Ansi.OFF))
            .setParameterExceptionHandler(errors)
            .setExecutionExceptionHandler(errors)
            .execute(args);
    terminal.out().flush();
    return status == ExitStatus.DONE ? terminal.finishOutput() : status;
  }

  /** Lists options as they are declared, and heads each footer that holds examples. */
  private static void layOutHelp(CommandLine command) {
    UsageMessageSpec usage = command.getCommandSpec().usageMessage();
    usage.sortOptions(false).abbreviateSynopsis(true).optionListHeading("%n");
    usage
        .parameterListHeading("%n")
        .commandListHeading("%nCommands:%n")
        .synopsisSubcommandLabel("COMMAND");
    if (usage.footer().length > 0 && usage.footer()[0].startsWith("  ringstore ")) {
      usage.footerHeading("%nExamples:%n");
    }
    command.getSubcommands().values().forEach(Main::layOutHelp);
  }

  /** Reading every command's annotations would outlast a `get`, so only the named ones are read. */
  private static List<Class<?>> commandsFor(String[] args) {
    List<String> words =
        Arrays.stream(args)
            .takeWhile(word -> !word.equals("-h") && !word.equals("--help"))
            .toList();
    List<Class<?>> named =
        COMMANDS.stream()
            .filter(command -> words.contains(command.getAnnotation(Command.class).name()))
            .toList();
    return named.isEmpty() ? COMMANDS : named;
  }
}
