package io.ringstore.model.value;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.primitives.Ints;
import com.google.common.primitives.Longs;
import com.google.protobuf.ByteString;
import com.google.protobuf.Timestamp;
import com.google.protobuf.UnsafeByteOperations;
import io.ringstore.model.failure.Failures;
import io.ringstore.model.failure.Limits;
import io.ringstore.model.failure.Refusal;
import io.ringstore.v1.Reason;
import io.ringstore.v1.Value;
import io.ringstore.v1.Value.KindCase;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.util.HexFormat;
import java.util.Locale;
import java.util.regex.Pattern;

/**
 * A type whose value is one cell, and its stored form.
 *
 * <pre>
 * text       UTF-8                     double     IEEE 754, 8 bytes
 * blob       the bytes                 decimal    scale:4 | unscaled, two's complement
 * boolean    0 or 1                    timestamp  microseconds since 1970, 8 bytes
 * int        4 bytes                   date       days since 1970 plus 2^31, 4 bytes
 * bigint     8 bytes                   (time)uuid 16 bytes
 * </pre>
 *
 * Numbers are big-endian. But for the timestamp's unit these are Cassandra's forms, which is what
 * gives a key the same token in both. They are on disk: changing them needs a new format version.
 */
public enum ScalarType implements ColumnType {
  TEXT(KindCase.TEXT_VALUE),
  BLOB(KindCase.BLOB_VALUE),
  BOOLEAN(KindCase.BOOL_VALUE),
  INT(KindCase.INT_VALUE),
  BIGINT(KindCase.INT_VALUE),
  DOUBLE(KindCase.DOUBLE_VALUE),
  DECIMAL(KindCase.DECIMAL_VALUE),
  TIMESTAMP(KindCase.TIMESTAMP_VALUE),
  DATE(KindCase.DATE_VALUE),
  UUID(KindCase.UUID_VALUE),
  TIMEUUID(KindCase.UUID_VALUE);

  private static final long FIRST_SECOND = Instant.parse("0001-01-01T00:00:00Z").getEpochSecond();
  private static final long LAST_SECOND = Instant.parse("9999-12-31T23:59:59Z").getEpochSecond();
  private static final Pattern UUID_FORM =
      Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

  private final KindCase kind;

  ScalarType(KindCase kind) {
    this.kind = kind;
  }

  /** The stored form of a value, or a {@link Refusal} if it is not of this type. */
  public ByteString encode(Value value) {
    requireKind(this, kind, value);
    return switch (this) {
      case TEXT -> bounded(value.getTextValueBytes());
      case BLOB -> bounded(value.getBlobValue());
      case BOOLEAN -> wrap(new byte[] {(byte) (value.getBoolValue() ? 1 : 0)});
      case INT -> wrap(Ints.toByteArray(narrow(value.getIntValue())));
      case BIGINT -> wrap(Longs.toByteArray(value.getIntValue()));
      case DOUBLE -> wrap(Longs.toByteArray(Double.doubleToLongBits(value.getDoubleValue())));
      case DECIMAL -> Decimals.store(Decimals.parse(value.getDecimalValue()));
      case TIMESTAMP -> wrap(Longs.toByteArray(micros(value.getTimestampValue())));
      case DATE -> wrap(Ints.toByteArray(days(value.getDateValue()) ^ Integer.MIN_VALUE));
      case UUID, TIMEUUID -> uuid(value.getUuidValue());
    };
  }

  /** The value of a stored form. Throws IllegalArgumentException if no value has that form. */
  public Value decode(ByteString stored) {
    try {
      checkArgument(fits(stored));
      return valueOf(stored);
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException("malformed " + this, e);
    }
  }

  /** Text and decimals are checked as they are converted. */
  boolean fits(ByteString stored) {
    int size = stored.size();
    return switch (this) {
      case TEXT, BLOB, DECIMAL -> true;
      case BOOLEAN -> size == 1 && (stored.byteAt(0) & ~1) == 0;
      case INT -> size == 4;
      case BIGINT, DOUBLE -> size == 8;
      case TIMESTAMP -> size == 8 && inYears(Math.floorDiv(number(stored, 0, 8), 1_000_000));
      case DATE -> size == 4 && inYears(86_400L * day(stored));
      case UUID -> size == 16;
      case TIMEUUID -> size == 16 && stored.byteAt(6) >> 4 == 1;
    };
  }

  private Value valueOf(ByteString stored) {
    Value.Builder value = Value.newBuilder();
    return (switch (this) {
          case TEXT -> value.setTextValueBytes(stored);
          case BLOB -> value.setBlobValue(stored);
          case BOOLEAN -> value.setBoolValue(stored.byteAt(0) != 0);
          case INT -> value.setIntValue(number(stored, 0, 4) << 32 >> 32);
          case BIGINT -> value.setIntValue(number(stored, 0, 8));
          case DOUBLE -> value.setDoubleValue(Double.longBitsToDouble(number(stored, 0, 8)));
          case DECIMAL -> value.setDecimalValue(Decimals.load(stored).toString());
          case TIMESTAMP -> value.setTimestampValue(timestamp(number(stored, 0, 8)));
          case DATE -> value.setDateValue(LocalDate.ofEpochDay(day(stored)).toString());
          case UUID, TIMEUUID ->
              value.setUuidValue(
                  new java.util.UUID(number(stored, 0, 8), number(stored, 8, 8)).toString());
        })
        .build();
  }

  /** What Cassandra hashes for a stored form in a partition key. */
  public ByteString hashedForm(ByteString stored) {
    return this == TIMESTAMP
        ? wrap(Longs.toByteArray(Math.floorDiv(number(stored, 0, 8), 1000)))
        : stored;
  }

  /** Refuses a value that is not of the {@code kind} which {@code type} takes. */
  public static void requireKind(ColumnType type, KindCase kind, Value value) {
    if (value.getKindCase() != kind) {
      throw new Refusal(
          Reason.INVALID_VALUE,
          "%s takes %s, but got %s",
          type,
          kind.name().toLowerCase(Locale.ROOT),
          value.getKindCase() == KindCase.KIND_NOT_SET
              ? "a value with no kind set"
              : value.getKindCase().name().toLowerCase(Locale.ROOT));
    }
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }

  private static ByteString wrap(byte[] bytes) {
    return UnsafeByteOperations.unsafeWrap(bytes);
  }

  private static long number(ByteString stored, int offset, int length) {
    long number = 0;
    for (int i = offset; i < offset + length; i++) {
      number = (number << 8) | (stored.byteAt(i) & 0xFF);
    }
    return number;
  }

  private static int day(ByteString stored) {
    return (int) number(stored, 0, 4) ^ Integer.MIN_VALUE;
  }

  private static boolean inYears(long seconds) {
    return FIRST_SECOND <= seconds && seconds <= LAST_SECOND;
  }

  private static ByteString bounded(ByteString bytes) {
    Limits.check("the value", bytes.size(), Limits.VALUE_BYTES, "bytes");
    return bytes;
  }

  private static int narrow(long number) {
    if ((int) number != number) {
      throw new Refusal(Reason.INVALID_VALUE, "%d does not fit an int, which has 32 bits", number);
    }
    return (int) number;
  }

  private static long micros(Timestamp time) {
    if (!inYears(time.getSeconds()) || time.getNanos() < 0 || time.getNanos() > 999_999_999) {
      throw new Refusal(
          Reason.INVALID_VALUE,
          "%d seconds and %d nanoseconds is not a timestamp in the years 1 to 9999",
          time.getSeconds(),
          time.getNanos());
    }
    return time.getSeconds() * 1_000_000 + time.getNanos() / 1000;
  }

  private static Timestamp timestamp(long micros) {
    return Timestamp.newBuilder()
        .setSeconds(Math.floorDiv(micros, 1_000_000))
        .setNanos(Math.floorMod(micros, 1_000_000) * 1000)
        .build();
  }

  private static int days(String text) {
    LocalDate date;
    try {
      date = LocalDate.parse(text);
    } catch (DateTimeException e) {
      throw new Refusal(
          Reason.INVALID_VALUE, "%s is not a date such as 2027-01-04", Failures.quote(text));
    }
    if (date.getYear() < 1 || date.getYear() > 9999) {
      throw new Refusal(Reason.INVALID_VALUE, "%s is not in the years 1 to 9999", date);
    }
    return (int) date.toEpochDay();
  }

  private ByteString uuid(String text) {
    if (!UUID_FORM.matcher(text).matches()) {
      throw new Refusal(Reason.INVALID_VALUE, "%s is not a UUID", Failures.quote(text));
    }
    if (this == TIMEUUID && text.charAt(14) != '1') {
      throw new Refusal(Reason.INVALID_VALUE, "%s is not a timeuuid, which is version 1", text);
    }
    return wrap(HexFormat.of().parseHex(text.replace("-", "")));
  }
}
