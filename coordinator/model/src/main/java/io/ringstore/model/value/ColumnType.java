package io.ringstore.model.value;

import io.ringstore.model.failure.Failures;
import io.ringstore.model.failure.Refusal;
import io.ringstore.v1.Reason;
import java.util.Arrays;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A column's type. {@code toString} gives its canonical name. */
public sealed interface ColumnType permits ScalarType, SetType, MapType {
  /** Reads a name such as {@code map<text, int>}, in any letter case, or throws {@link Refusal}. */
  static ColumnType parse(String name) {
    String compact = name.replace(" ", "").toLowerCase(Locale.ROOT);
    Matcher set = Pattern.compile("set<(\\w+)>").matcher(compact);
    if (set.matches()) {
      return new SetType(scalar(set.group(1), name));
    }
    Matcher map = Pattern.compile("map<(\\w+),(\\w+)>").matcher(compact);
    if (map.matches()) {
      return new MapType(scalar(map.group(1), name), scalar(map.group(2), name));
    }
    return scalar(compact, name);
  }

  private static ScalarType scalar(String part, String whole) {
    for (ScalarType type : ScalarType.values()) {
      if (type.toString().equals(part)) {
        return type;
      }
    }
    throw new Refusal(
        Reason.INVALID_REQUEST,
        "unknown type %s; use one of %s, or set<T> or map<K,V> of them",
        Failures.quote(whole),
        Arrays.toString(ScalarType.values()));
  }
}
