package io.ringstore.cli.text;

import com.google.common.base.Ascii;
import com.google.protobuf.NullValue;
import io.ringstore.model.value.ColumnType;
import io.ringstore.v1.Value;
import java.util.HexFormat;

/** Single values as text. What {@link #format} writes, {@link #parse} reads back exactly. */
public final class ValueText {
  /** The null value. */
  public static final Value NULL = Value.newBuilder().setNullValue(NullValue.NULL_VALUE).build();

  private static final int QUOTED_LENGTH = 60;

  private ValueText() {}

  /** As {@link ValueParser#parse}, for a command without the {@link Spelling} options. */
  public static Value parse(ColumnType type, String text) {
    try {
      return new ValueParser(new Spelling()).parse(type, text);
    } catch (BadValueException e) {
      throw e.withoutOption();
    }
  }

  /**
   * The value's one spelling. Text comes as it is, control characters included, so a caller that
   * must tell it from null, which is "null", checks {@link Value#hasNullValue} first.
   */
  public static String format(Value value) {
    return switch (value.getKindCase()) {
      case NULL_VALUE -> "null";
      case TEXT_VALUE -> value.getTextValue();
      case BLOB_VALUE -> "0x" + HexFormat.of().formatHex(value.getBlobValue().toByteArray());
      case BOOL_VALUE -> Boolean.toString(value.getBoolValue());
      case INT_VALUE -> Long.toString(value.getIntValue());
      case DOUBLE_VALUE -> NumberText.format(value.getDoubleValue());
      case DECIMAL_VALUE -> value.getDecimalValue();
      case TIMESTAMP_VALUE -> TimeText.format(value.getTimestampValue());
      case DATE_VALUE -> value.getDateValue();
      case UUID_VALUE -> value.getUuidValue();
      case SET_VALUE, MAP_VALUE -> JsonRows.text(json -> JsonRows.write(json, value));
      case KIND_NOT_SET ->
          throw new IllegalArgumentException("a value is of a type that this version cannot show");
    };
  }

  /** The user's text for a message: in quotes, shortened, and with control characters escaped. */
  public static String quote(String text) {
    return JsonRows.text(json -> json.writeString(Ascii.truncate(text, QUOTED_LENGTH, "...")));
  }
}
