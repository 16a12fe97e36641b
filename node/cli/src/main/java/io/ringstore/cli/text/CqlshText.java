package io.ringstore.cli.text;

import io.ringstore.model.value.ColumnType;
import io.ringstore.model.value.MapType;
import io.ringstore.model.value.SetType;
import io.ringstore.v1.MapValue;
import io.ringstore.v1.SetValue;
import io.ringstore.v1.Value;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads values as the COPY TO of Cassandra's cqlsh spells them. Text has Python's escapes for the
 * backslash and for control characters. Sets and maps are CQL literals with the same escapes.
 */
public final class CqlshText {
  private static final Pattern ESCAPE = Pattern.compile("\\\\(x\\p{XDigit}{2}|.?)");

  /** An element, a key or a value, with the separator that follows it. */
  private static final Pattern ITEM =
      Pattern.compile("(?:'(?<quoted>(?:[^']++|'')*+)'|(?<bare>[\\w.:+-]+?))(?<next>, |: |\\z)");

  private CqlshText() {}

  /** As {@link ValueParser#parse}, which reads each scalar once it is unquoted and unescaped. */
  public static Value parse(ValueParser parser, ColumnType type, String text) {
    if (type instanceof SetType set && !text.isEmpty()) {
      SetValue.Builder elements = SetValue.newBuilder();
      for (String item : items(text, false)) {
        elements.addElements(element(parser, set.element(), item));
      }
      return Value.newBuilder().setSetValue(elements).build();
    }
    if (type instanceof MapType map && !text.isEmpty()) {
      MapValue.Builder entries = MapValue.newBuilder();
      List<String> items = items(text, true);
      for (int i = 0; i < items.size(); i += 2) {
        Value key = element(parser, map.key(), items.get(i));
        Value value = element(parser, map.value(), items.get(i + 1));
        entries.addEntries(MapValue.Entry.newBuilder().setKey(key).setValue(value));
      }
      return Value.newBuilder().setMapValue(entries).build();
    }
    return parser.parse(type, unescape(text));
  }

  private static Value element(ValueParser parser, ColumnType type, String item) {
    Value value = parser.parse(type, unescape(item));
    if (value.hasNullValue()) {
      throw new BadValueException("a set or a map cannot hold null");
    }
    return value;
  }

  /** What stands between the braces, unquoted: for a map, keys and values in turn. */
  private static List<String> items(String text, boolean isMap) {
    if (!text.startsWith("{") || !text.endsWith("}")) {
      throw notALiteral(text, isMap);
    }
    List<String> items = new ArrayList<>();
    Matcher item = ITEM.matcher(text);
    int end = text.length() - 1;
    for (int at = 1; at < end; at = item.end()) {
      boolean isKey = isMap && items.size() % 2 == 0;
      if (!item.region(at, end).lookingAt() || item.group("next").equals(": ") != isKey) {
        throw notALiteral(text, isMap);
      }
      String quoted = item.group("quoted");
      items.add(quoted == null ? item.group("bare") : quoted.replace("''", "'"));
    }
    if (isMap && items.size() % 2 != 0) {
      throw notALiteral(text, isMap);
    }
    return items;
  }

  private static String unescape(String text) {
    return ESCAPE
        .matcher(text)
        .replaceAll(escape -> Matcher.quoteReplacement(character(text, escape.group(1))));
  }

  /** What a backslash followed by {@code code} stands for. */
  private static String character(String text, String code) {
    if (code.length() == 3) {
      return Character.toString(HexFormat.fromHexDigits(code.substring(1)));
    }
    return switch (code) {
      case "\\" -> "\\";
      case "n" -> "\n";
      case "r" -> "\r";
      case "t" -> "\t";
      default -> throw strayBackslash(text);
    };
  }

  private static BadValueException strayBackslash(String text) {
    return new BadValueException(text, "has a stray backslash; run COPY TO with ESCAPE = '\"'");
  }

  private static BadValueException notALiteral(String text, boolean isMap) {
    return new BadValueException(
        text, isMap ? "is not a CQL map such as {'a': 1}" : "is not a CQL set such as {'a', 'b'}");
  }
}
