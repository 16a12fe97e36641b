package io.ringstore.cli.transfer;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonStreamContext;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.io.JsonEOFException;
import io.ringstore.cli.shell.UsageException;
import io.ringstore.cli.text.JsonRows;
import io.ringstore.cli.text.ValueParser;
import io.ringstore.model.schema.ColumnSchema;
import io.ringstore.v1.Value;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads rows that are JSON objects: one a line, spread over lines, or in an array. */
final class JsonRowReader implements RowReader {
  private static final int UNKNOWN_NAMES_REPORTED = 20;

  private final Input input;
  private final ColumnNames names;
  private final ValueParser parser;
  private final JsonParser json;
  private final List<String> unknown = new ArrayList<>();
  private long line;

  /** What encloses the rows, while one is partly read. */
  private @Nullable JsonStreamContext outsideRow;

  JsonRowReader(Input input, ColumnNames names, ValueParser parser) throws IOException {
    this.input = input;
    this.names = names;
    this.parser = parser;
    this.json = JsonRows.factory().build().createParser(input.reader());
  }

  @Override
  public @Nullable Value @Nullable [] next() throws IOException {
    try {
      return advance() ? row() : null;
    } catch (JsonProcessingException e) {
      if (outsideRow == null) {
        line = json.currentLocation().getLineNr();
      }
      throw BadRowException.inSyntax(line, null, describe(e));
    }
  }

  @Override
  public long line() {
    return line;
  }

  /** Moves to the start of the next row, past the rest of a bad one. */
  private boolean advance() throws IOException {
    while (outsideRow != null && json.getParsingContext() != outsideRow) {
      json.nextToken();
    }
    outsideRow = null;
    JsonToken token = json.nextToken();
    while (token == JsonToken.END_ARRAY
        || (token == JsonToken.START_ARRAY && json.getParsingContext().getNestingDepth() == 1)) {
      token = json.nextToken();
    }
    if (token == null) {
      return false;
    }
    line = json.currentTokenLocation().getLineNr();
    if (token != JsonToken.START_OBJECT) {
      throw BadRowException.inSyntax(line, null, "a row is a JSON object, such as {\"id\":1}");
    }
    outsideRow = json.getParsingContext().getParent();
    return true;
  }

  private @Nullable Value[] row() throws IOException {
    @Nullable Value[] row = new Value[names.table().columns().size()];
    unknown.clear();
    for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
      ColumnSchema column = names.find(name);
      json.nextToken();
      if (column == null) {
        if (unknown.size() < UNKNOWN_NAMES_REPORTED) {
          unknown.add(name);
        }
        json.skipChildren();
      } else if (row[column.position()] != null) {
        throw BadRowException.inRow(line, column.name(), "the row names it twice");
      } else {
        try {
          row[column.position()] = parser.read(column.type(), json);
        } catch (UsageException e) {
          throw BadRowException.inRow(line, column.name(), blame(json.getText(), e.getMessage()));
        }
      }
    }
    for (String name : unknown) {
      names.leaveOut(line, name, column -> row[column.position()] != null);
    }
    return row;
  }

  private @Nullable String describe(JsonProcessingException error) {
    if (error instanceof JsonEOFException || error.getOriginalMessage().contains("end-of-input")) {
      return "the JSON ends too soon; the file may have been cut short";
    }
    // The parser's message quotes the character at fault, and may go on to name its own settings.
    String cause = error.getOriginalMessage();
    return blame(
        cause,
        "not JSON at position %d of line %d: %s"
            .formatted(
                json.currentLocation().getColumnNr(),
                json.currentLocation().getLineNr(),
                cause.replaceFirst("(?s)(: | \\(for |, from `).*", "")));
  }

  /** The problem with some text, unless its real cause is the encoding. */
  private @Nullable String blame(String text, @Nullable String problem) {
    try {
      input.requireDecoded(text);
      return problem;
    } catch (UsageException e) {
      return e.getMessage();
    }
  }
}
