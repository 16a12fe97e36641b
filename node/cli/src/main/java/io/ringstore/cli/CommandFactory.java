package io.ringstore.cli;

import io.ringstore.cli.shell.GlobalOptions;
import io.ringstore.cli.shell.Terminal;
import java.lang.reflect.Constructor;
import java.util.Arrays;
import java.util.Map;
import picocli.CommandLine;
import picocli.CommandLine.Command;

/** Creates commands, handing each constructor the options and the terminal if it asks for them. */
final class CommandFactory implements CommandLine.IFactory {
  private final Map<Class<?>, Object> arguments;

  CommandFactory(GlobalOptions options, Terminal terminal) {
    arguments = Map.of(GlobalOptions.class, options, Terminal.class, terminal);
  }

  @Override
  public <K> K create(Class<K> type) throws Exception {
    if (!type.isAnnotationPresent(Command.class)) {
      return CommandLine.defaultFactory().create(type);
    }
    Constructor<?> constructor = type.getDeclaredConstructors()[0];
    constructor.setAccessible(true);
    return type.cast(
        constructor.newInstance(
            Arrays.stream(constructor.getParameterTypes()).map(arguments::get).toArray()));
  }
}
