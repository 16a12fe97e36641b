package io.ringstore.cli.text;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.SerializableString;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.io.CharacterEscapes;
import com.fasterxml.jackson.core.io.SerializedString;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import io.ringstore.cli.shell.JsonObject;
import io.ringstore.v1.MapValue;
import io.ringstore.v1.Row;
import io.ringstore.v1.Value;
import java.io.Flushable;
import java.io.IOException;
import java.io.OutputStream;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.HexFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Writes rows as flat JSON objects, one a line, in UTF-8. Not thread-safe.
 *
 * <p>Numbers are numbers, with all their digits; NaN and the infinities, which JSON lacks, are
 * strings. A set is an array, and a map an object whose names are its keys as text. Control
 * characters are escaped, so a line is safe on a terminal.
 */
public final class JsonRows implements Flushable {
  /** The longest value in a file: room for the largest one in hexadecimal or in escapes. */
  public static final int MAX_TEXT_LENGTH = 128 << 20;

  private static final JsonFactory JSON = factory().build();

  private final JsonGenerator json;
  private final SerializableString[] names;

  /** Writes to {@code out} through a buffer: call {@link #flush} at the end. */
  public JsonRows(OutputStream out, List<String> columns) throws IOException {
    this.json = JSON.createGenerator(out);
    this.names = names(columns);
  }

  /** One row as a line, without the line end. */
  public static String format(List<String> columns, Row row) {
    return text(json -> write(json, names(columns), row));
  }

  /** The settings for reading and writing rows, whose values and map keys may be large. */
  public static JsonFactoryBuilder factory() {
    return new JsonFactoryBuilder()
        .streamReadConstraints(
            StreamReadConstraints.builder()
                .maxStringLength(MAX_TEXT_LENGTH)
                .maxNameLength(MAX_TEXT_LENGTH)
                .maxNumberLength(NumberText.MAX_LENGTH)
                .build())
        // Map keys are data: remembering them would hold on to memory.
        .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
        .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
        .enable(JsonWriteFeature.COMBINE_UNICODE_SURROGATES_IN_UTF8)
        .characterEscapes(new ControlEscapes())
        .rootValueSeparator((SerializableString) null);
  }

  /** Writes one row and its line end. */
  public void write(Row row) throws IOException {
    write(json, names, row);
    json.writeRaw('\n');
  }

  @Override
  public void flush() throws IOException {
    json.flush();
  }

  private static SerializableString[] names(List<String> columns) {
    return columns.stream().map(SerializedString::new).toArray(SerializableString[]::new);
  }

  private static void write(JsonGenerator json, SerializableString[] names, Row row)
      throws IOException {
    json.writeStartObject();
    for (int i = 0; i < names.length; i++) {
      json.writeFieldName(names[i]);
      write(json, row.getValues(i));
    }
    json.writeEndObject();
  }

  /** Writes one value, for a caller that builds a JSON document of its own. */
  public static void write(JsonGenerator json, Value value) throws IOException {
    switch (value.getKindCase()) {
      case NULL_VALUE -> json.writeNull();
      case BOOL_VALUE -> json.writeBoolean(value.getBoolValue());
      case INT_VALUE -> json.writeNumber(value.getIntValue());
      case DECIMAL_VALUE -> json.writeNumber(value.getDecimalValue());
      case DOUBLE_VALUE -> {
        if (Double.isFinite(value.getDoubleValue())) {
          json.writeNumber(ValueText.format(value));
        } else {
          json.writeString(ValueText.format(value));
        }
      }
      case SET_VALUE -> {
        json.writeStartArray();
        for (Value element : value.getSetValue().getElementsList()) {
          write(json, element);
        }
        json.writeEndArray();
      }
      case MAP_VALUE -> {
        json.writeStartObject();
        for (MapValue.Entry entry : value.getMapValue().getEntriesList()) {
          json.writeFieldName(ValueText.format(entry.getKey()));
          write(json, entry.getValue());
        }
        json.writeEndObject();
      }
      default -> json.writeString(ValueText.format(value));
    }
  }

  /** The content as one line. */
  static String text(JsonObject.Content content) {
    StringWriter text = new StringWriter();
    try (JsonGenerator json = JSON.createGenerator(text)) {
      content.writeTo(json);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return text.toString();
  }

  /** JSON allows DEL and the C1 controls unescaped, but a terminal may obey them. */
  private static final class ControlEscapes extends CharacterEscapes {
    private static final long serialVersionUID = 1;

    private final int[] ascii = standardAsciiEscapesForJSON();

    ControlEscapes() {
      ascii[0x7f] = ESCAPE_STANDARD;
    }

    @Override
    public int[] getEscapeCodesForAscii() {
      return ascii;
    }

    @Override
    public @Nullable SerializableString getEscapeSequence(int c) {
      return Character.isISOControl(c)
          ? new SerializedString("\\u" + HexFormat.of().toHexDigits((char) c))
          : null;
    }
  }
}
