package io.ringstore.cli.rows;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableMap;
import io.ringstore.cli.shell.UsageException;
import io.ringstore.cli.text.ValueText;
import io.ringstore.v1.ColumnTest;
import io.ringstore.v1.Condition;
import io.ringstore.v1.Operator;
import io.ringstore.v1.Table;
import io.ringstore.v1.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.Option;

/** The conditions of a write, which all test the row that it changes. */
final class ConditionOptions {
  /** A condition, and the option that asked for it. */
  record Given(String option, Condition.Builder condition) {}

  /** The longer signs come first, so that the pattern prefers them. */
  private static final ImmutableMap<String, Operator> OPERATORS =
      ImmutableMap.of(
          "!=", Operator.NOT_EQUAL,
          "<=", Operator.LESS_OR_EQUAL,
          ">=", Operator.GREATER_OR_EQUAL,
          "=", Operator.EQUAL,
          "<", Operator.LESS,
          ">", Operator.GREATER);

  private static final Pattern COMPARISON =
      Pattern.compile("(\\w+)(" + String.join("|", OPERATORS.keySet()) + ")(.*)", Pattern.DOTALL);

  @Option(names = "--if-exists", description = "Only if the row exists.")
  private boolean exists;

  @Option(names = "--if-not-exists", description = "Only if the row does not exist.")
  private boolean missing;

  @Option(
      names = "--if",
      paramLabel = "COLUMN=VALUE",
      description =
          "Only if the cell compares so: =, !=, <, <=, > or >=. Quote it from the shell."
              + " Repeatable; all must hold.")
  private List<String> comparisons = new ArrayList<>();

  @Option(
      names = "--if-null",
      paramLabel = "COLUMN",
      description = "Only if the cell has no value, or the row does not exist.")
  private List<String> nulls = new ArrayList<>();

  @Option(
      names = "--if-not-null",
      paramLabel = "COLUMN",
      description = "Only if the cell has a value.")
  private List<String> values = new ArrayList<>();

  /** The conditions, still without their row's key. */
  List<Given> parse(Table table) {
    if (exists && missing) {
      throw new UsageException("give --if-exists or --if-not-exists, not both");
    }
    List<Given> given = new ArrayList<>();
    if (exists || missing) {
      given.add(
          new Given(
              exists ? "--if-exists" : "--if-not-exists",
              Condition.newBuilder().setExists(exists)));
    }
    for (String text : comparisons) {
      given.add(new Given("--if " + text, comparison(table, text)));
    }
    for (String column : nulls) {
      given.add(new Given("--if-null " + column, test(column, Operator.EQUAL, ValueText.NULL)));
    }
    for (String column : values) {
      given.add(
          new Given("--if-not-null " + column, test(column, Operator.NOT_EQUAL, ValueText.NULL)));
    }
    return given;
  }

  private static Condition.Builder comparison(Table table, String text) {
    Matcher parts = COMPARISON.matcher(text);
    if (!parts.matches()) {
      throw new UsageException(
          "'%s' is not a comparison such as 'balance>=4'; write it in quotes, with no spaces"
                  .formatted(text)
              + " around the sign");
    }
    String column = parts.group(1);
    Value value = NamedValues.parse(column, NamedValues.typeOf(table, column), parts.group(3));
    return test(column, requireNonNull(OPERATORS.get(parts.group(2))), value);
  }

  private static Condition.Builder test(String column, Operator operator, Value value) {
    return Condition.newBuilder()
        .setColumn(ColumnTest.newBuilder().setName(column).setOperator(operator).setValue(value));
  }
}
