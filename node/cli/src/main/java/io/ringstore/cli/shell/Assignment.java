package io.ringstore.cli.shell;

/** A NAME=VALUE argument. The name ends at the first equals sign, so the value may hold more. */
public record Assignment(String name, String value) {
  /**
   * Splits an argument.
   *
   * @param form how the help page writes the argument, such as "COLUMN=VALUE"
   */
  public static Assignment parse(String argument, String form) {
    int equals = argument.indexOf('=');
    if (equals < 1) {
      throw new UsageException("'" + argument + "' is not of the form " + form);
    }
    return new Assignment(argument.substring(0, equals), argument.substring(equals + 1));
  }
}
