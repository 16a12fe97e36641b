package io.ringstore.cli.rows;

import io.ringstore.cli.shell.Assignment;
import io.ringstore.cli.shell.GlobalOptions;
import io.ringstore.cli.shell.Terminal;
import io.ringstore.cli.shell.UsageException;
import io.ringstore.cli.shell.Writes;
import io.ringstore.cli.text.ValueText;
import io.ringstore.client.RingstoreClient;
import io.ringstore.model.value.ColumnType;
import io.ringstore.model.value.MapType;
import io.ringstore.model.value.ScalarType;
import io.ringstore.model.value.SetType;
import io.ringstore.v1.Operation;
import io.ringstore.v1.Put;
import io.ringstore.v1.SetValue;
import io.ringstore.v1.Table;
import io.ringstore.v1.Value;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code ringstore put}. */
@Command(
    name = "put",
    description = {
      "Write a row, or some of its cells.",
      "Give every key column. Columns that are left out keep their values. Conditions need a linearizable table; if one does not hold, it shows the row and exits 3."
    },
    footer = {
      "  ringstore put shop.orders customer=ann placed=2027-01-04T10:00:00Z total=9.5 --ttl 30d",
      "  ringstore put shop.orders customer=ann placed=2027-01-04T10:00:00Z --add tags=gift",
      "  ringstore put bank.accounts id=a balance=5 --if-not-exists",
      "  ringstore put bank.accounts id=a balance=1 --if balance=5"
    })
public final class PutCommand implements Callable<Integer>, Writes {
  private final GlobalOptions options;

  @Mixin private final RowArguments arguments = new RowArguments();

  @Option(names = "--null", paramLabel = "COLUMN", description = "Clear this cell. Repeatable.")
  private List<String> nulls = new ArrayList<>();

  @Option(
      names = "--add",
      paramLabel = "COLUMN=ELEMENTS",
      description =
          "Add one element or a JSON array to a set, or a JSON object's entries to a map.")
  private List<String> additions = new ArrayList<>();

  @Option(
      names = "--remove",
      paramLabel = "COLUMN=ELEMENTS",
      description = "Remove a set's elements or a map's keys: one, or a JSON array.")
  private List<String> removals = new ArrayList<>();

  @Mixin private final TtlOption ttl = new TtlOption();
  @Mixin private final TimestampOption timestamp = new TimestampOption();
  @Mixin private final WriteOptions write;

  PutCommand(GlobalOptions options, Terminal terminal) {
    this.options = options;
    this.write = new WriteOptions(options, terminal);
  }

  @Override
  public Integer call() {
    try (RingstoreClient client = options.connect()) {
      NamedValues values = arguments.resolve(client);
      List<Value> partitionKey = values.takePartitionKey();
      Put.Builder put =
          Put.newBuilder()
              .addAllClusteringKey(values.takeClusteringKey())
              .putAllColumns(values.takeRest());
      for (String column : nulls) {
        if (!put.getColumnsOrDefault(column, ValueText.NULL).hasNullValue()) {
          throw new UsageException("the column " + column + " is given both a value and --null");
        }
        put.putColumns(column, ValueText.NULL);
      }
      put.putAllAddElements(elements(values.table(), additions, true));
      elements(values.table(), removals, false)
          .forEach((column, keys) -> put.putRemoveElements(column, keys.getSetValue()));
      ttl.ifGiven(put::setTtlSeconds);
      Operation.Builder op = Operation.newBuilder().setPut(put);
      return write.send(client, values.table(), partitionKey, op, timestamp.micros());
    }
  }

  /** Gathers the elements named for each column: a map's entries to add, or else a set. */
  private static Map<String, Value> elements(Table table, List<String> arguments, boolean adding) {
    Map<String, Value> byColumn = new HashMap<>();
    for (String argument : arguments) {
      Assignment given = Assignment.parse(argument, "COLUMN=ELEMENTS");
      ColumnType type = NamedValues.typeOf(table, given.name());
      Value elements;
      if (type instanceof SetType set) {
        elements = oneOrMany(given, set.element());
      } else if (type instanceof MapType map) {
        elements =
            adding
                ? NamedValues.parse(given.name(), map, given.value())
                : oneOrMany(given, map.key());
      } else {
        throw new UsageException(
            given.name() + " is not a set or a map; write it as " + given.name() + "=VALUE");
      }
      byColumn.merge(given.name(), elements, (a, b) -> a.toBuilder().mergeFrom(b).build());
    }
    return byColumn;
  }

  private static Value oneOrMany(Assignment given, ScalarType type) {
    if (given.value().startsWith("[")) {
      return NamedValues.parse(given.name(), new SetType(type), given.value());
    }
    Value one = NamedValues.parse(given.name(), type, given.value());
    return Value.newBuilder().setSetValue(SetValue.newBuilder().addElements(one)).build();
  }
}
