package io.ringstore.cli.text;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.google.common.base.Utf8;
import com.google.protobuf.ByteString;
import io.ringstore.cli.text.Spelling.DecimalMark;
import io.ringstore.model.failure.Refusal;
import io.ringstore.model.value.ColumnType;
import io.ringstore.model.value.MapType;
import io.ringstore.model.value.ScalarType;
import io.ringstore.model.value.SetType;
import io.ringstore.v1.MapValue;
import io.ringstore.v1.SetValue;
import io.ringstore.v1.Value;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HexFormat;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/**
 * Reads the values of one input, from text or JSON. Whatever does not spell exactly one value of
 * its type throws {@link BadValueException}. Not thread-safe.
 */
public final class ValueParser {
  private final NumberText numbers;
  private final NumberText jsonNumbers = new NumberText(DecimalMark.DOT);
  private final TimeText times;
  private final Set<String> notes = new LinkedHashSet<>();

  public ValueParser(Spelling spelling) {
    this.numbers = new NumberText(spelling.decimalMark);
    this.times = new TimeText(spelling, notes::add);
  }

  /** What was assumed about the values so far, as sentences for the user. */
  public List<String> notes() {
    return List.copyOf(notes);
  }

  /**
   * Text is taken as it is. For other types, surrounding spaces are ignored, nothing or "null" is
   * null, and sets and maps are JSON.
   */
  public Value parse(ColumnType type, String text) {
    if (type == ScalarType.TEXT) {
      return Value.newBuilder().setTextValue(text).build();
    }
    String bare = text.strip();
    if (bare.isEmpty() || bare.equalsIgnoreCase("null")) {
      return ValueText.NULL;
    }
    if (type instanceof ScalarType scalar) {
      return scalar(scalar, bare, numbers);
    }
    try (JsonParser json = Collections.JSON.createParser(bare)) {
      json.nextToken();
      Value value = read(type, json);
      if (json.nextToken() != null) {
        throw notACollection(type, text);
      }
      return value;
    } catch (JsonProcessingException e) {
      throw notACollection(type, text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Reads the JSON value that starts at the current token, and stops on its last token. */
  public Value read(ColumnType type, JsonParser json) throws IOException {
    JsonToken token = json.currentToken();
    if (token == JsonToken.VALUE_NULL) {
      return ValueText.NULL;
    }
    if (type instanceof ScalarType scalar) {
      return token == JsonToken.VALUE_STRING && scalar != ScalarType.TEXT
          ? parse(scalar, json.getText())
          : element(scalar, json);
    }
    if (type instanceof SetType set && token == JsonToken.START_ARRAY) {
      SetValue.Builder elements = SetValue.newBuilder();
      while (json.nextToken() != JsonToken.END_ARRAY) {
        elements.addElements(element(set.element(), json));
      }
      return Value.newBuilder().setSetValue(elements).build();
    }
    if (type instanceof MapType map && token == JsonToken.START_OBJECT) {
      MapValue.Builder entries = MapValue.newBuilder();
      while (json.nextToken() != JsonToken.END_OBJECT) {
        Value key = element(map.key(), json);
        json.nextToken();
        Value value = element(map.value(), json);
        entries.addEntries(MapValue.Entry.newBuilder().setKey(key).setValue(value));
      }
      return Value.newBuilder().setMapValue(entries).build();
    }
    throw notACollection(type, json.getText());
  }

  private Value element(ScalarType type, JsonParser json) throws IOException {
    JsonToken token = json.currentToken();
    if (token == JsonToken.VALUE_NULL) {
      throw new BadValueException("a set or a map cannot hold null");
    }
    if (token.isStructStart()) {
      throw new BadValueException("a JSON array or object stands where one " + type + " belongs");
    }
    String text = json.getText();
    if (type == ScalarType.TEXT) {
      try {
        // JSON can escape half of a surrogate pair, which protobuf would send as '?'.
        var unused = Utf8.encodedLength(text);
      } catch (IllegalArgumentException e) {
        throw new BadValueException(text, "holds half of a surrogate pair, which is not Unicode");
      }
      return scalar(type, text, numbers);
    }
    return scalar(type, text.strip(), token == JsonToken.VALUE_STRING ? numbers : jsonNumbers);
  }

  private Value scalar(ScalarType type, String text, NumberText numbers) {
    Value.Builder value = Value.newBuilder();
    return switch (type) {
      case TEXT -> value.setTextValue(text).build();
      case BLOB -> value.setBlobValue(blob(text)).build();
      case BOOLEAN -> value.setBoolValue(bool(text)).build();
      case INT ->
          value
              .setIntValue(numbers.parseInteger(text, Integer.MIN_VALUE, Integer.MAX_VALUE))
              .build();
      case BIGINT ->
          value.setIntValue(numbers.parseInteger(text, Long.MIN_VALUE, Long.MAX_VALUE)).build();
      case DOUBLE -> value.setDoubleValue(numbers.parseDouble(text)).build();
      case DECIMAL -> checked(type, value.setDecimalValue(numbers.parseDecimal(text).toString()));
      case TIMESTAMP -> value.setTimestampValue(times.parseTimestamp(text)).build();
      case DATE -> value.setDateValue(times.parseDate(text).toString()).build();
      case UUID, TIMEUUID -> checked(type, value.setUuidValue(text.toLowerCase(Locale.ROOT)));
    };
  }

  /** Leaves the rules of a type to the model, which the nodes apply too. */
  private static Value checked(ScalarType type, Value.Builder builder) {
    Value value = builder.build();
    try {
      var unused = type.encode(value);
      return value;
    } catch (Refusal e) {
      throw new BadValueException(e.failure().getMessage());
    }
  }

  private static ByteString blob(String text) {
    if (text.regionMatches(true, 0, "0x", 0, 2) || text.startsWith("\\x")) {
      try {
        return ByteString.copyFrom(HexFormat.of().parseHex(text.substring(2)));
      } catch (IllegalArgumentException e) {
        throw new BadValueException(text, "does not have two hexadecimal digits for each byte");
      }
    }
    throw new BadValueException(text, "is not a blob in hexadecimal, such as 0xcafe");
  }

  private static boolean bool(String text) {
    return switch (text.toLowerCase(Locale.ROOT)) {
      case "true", "t", "yes", "y", "on", "1" -> true;
      case "false", "f", "no", "n", "off", "0" -> false;
      default -> throw new BadValueException(text, "is neither true nor false");
    };
  }

  private static BadValueException notACollection(ColumnType type, String text) {
    return new BadValueException(
        text,
        type instanceof SetType
            ? "is not a set: write a JSON array, such as [\"a\",\"b\"] or [1,2]"
            : "is not a map: write a JSON object, such as {\"a\":1,\"b\":2}");
  }

  /** Loaded on first use. Also takes the quoting of Python and CQL: {'a': 1} and {1: 'a'}. */
  private static final class Collections {
    static final JsonFactory JSON =
        JsonRows.factory()
            .enable(JsonReadFeature.ALLOW_SINGLE_QUOTES)
            .enable(JsonReadFeature.ALLOW_UNQUOTED_FIELD_NAMES)
            .build();
  }
}
