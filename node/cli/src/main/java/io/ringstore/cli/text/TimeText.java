package io.ringstore.cli.text;

import static java.lang.Integer.parseInt;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.protobuf.Timestamp;
import io.ringstore.cli.text.Spelling.EpochUnit;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads and writes dates and timestamps. The machine's own time zone and locale play no part. */
final class TimeText {
  private static final int MAX_LENGTH = 100;
  private static final int SECONDS_PER_DAY = 86_400;
  private static final Instant FIRST = Instant.parse("0001-01-01T00:00:00Z");
  private static final Instant LAST = Instant.parse("9999-12-31T23:59:59.999999999Z");
  private static final Pattern NUMBER = Pattern.compile("-?\\d{1,18}(?:\\.\\d{1,9})?");
  private static final Pattern DATE_AND_TIME =
      Pattern.compile(
          "(?i)(?<date>.+?\\d)(?:T|,? +)(?<hour>\\d\\d?):(?<minute>\\d\\d)"
              + "(?::(?<second>\\d\\d)(?:[.,](?<fraction>\\d{1,9}))?)?(?:\\h?(?<half>[AP])M)?"
              + " ?(?<zone>Z|(?:UTC|GMT)?(?<offset>[+-]\\d\\d(?::?\\d\\d)?)|UTC|GMT)?");

  private final DateText dates;
  private final @Nullable ZoneId zone;
  private final @Nullable EpochUnit epochUnit;
  private final Consumer<String> notes;

  TimeText(Spelling spelling, Consumer<String> notes) {
    this.dates = new DateText(spelling.dateOrder);
    this.zone = spelling.timeZone;
    this.epochUnit = spelling.epochUnit;
    this.notes = notes;
  }

  /** Also takes a date followed by midnight, which is how many programs write one. */
  LocalDate parseDate(String text) {
    Matcher parts = splitTime(text);
    LocalDate date = dates.parse(parts == null ? text : parts.group("date"));
    if (date == null) {
      throw new BadValueException(
          text,
          NUMBER.matcher(text).matches()
              ? "is a number, not a date; in a spreadsheet, format the column as YYYY-MM-DD"
              : "is not a date such as 2027-01-31");
    }
    if (parts != null && !timeOfDay(text, parts).equals(LocalTime.MIDNIGHT)) {
      throw new BadValueException(text, "has a time of day, which a date cannot hold");
    }
    return date;
  }

  Timestamp parseTimestamp(String text) {
    Instant time = NUMBER.matcher(text).matches() ? sinceEpoch(text) : onCalendar(text);
    if (time.isBefore(FIRST) || time.isAfter(LAST)) {
      throw outOfRange(text);
    }
    int belowMicros = time.getNano() % 1000;
    if (belowMicros != 0) {
      notes.accept("Timestamps hold microseconds: finer digits were dropped.");
    }
    return Timestamp.newBuilder()
        .setSeconds(time.getEpochSecond())
        .setNanos(time.getNano() - belowMicros)
        .build();
  }

  private Instant sinceEpoch(String text) {
    if (epochUnit == null) {
      throw new BadValueException(
              text, "is a bare number: write a timestamp such as 2027-01-31T10:00:00Z")
          .orPass("--epoch-unit seconds, millis or micros if it counts from 1970");
    }
    int digits =
        switch (epochUnit) {
          case SECONDS -> 0;
          case MILLIS -> 3;
          case MICROS -> 6;
        };
    BigDecimal seconds = new BigDecimal(text).movePointLeft(digits);
    try {
      return Instant.ofEpochSecond(
          seconds.longValue(), seconds.remainder(BigDecimal.ONE).movePointRight(9).longValue());
    } catch (DateTimeException e) {
      throw outOfRange(text);
    }
  }

  private Instant onCalendar(String text) {
    Matcher parts = splitTime(text);
    LocalDate date = dates.parse(parts == null ? text : parts.group("date"));
    if (date == null) {
      throw new BadValueException(text, "is not a timestamp such as 2027-01-31T10:00:00Z");
    }
    LocalDateTime local = date.atTime(parts == null ? LocalTime.MIDNIGHT : timeOfDay(text, parts));
    if (parts != null && parts.group("zone") != null) {
      String offset = parts.group("offset");
      try {
        return local.toInstant(offset == null ? ZoneOffset.UTC : ZoneOffset.of(offset));
      } catch (DateTimeException e) {
        throw new BadValueException(text, "has an offset that no time zone has");
      }
    }
    if (zone == null) {
      notes.accept(
          "Timestamps without an offset were read as UTC; --time-zone names another zone.");
      return local.toInstant(ZoneOffset.UTC);
    }
    List<ZoneOffset> offsets = zone.getRules().getValidOffsets(local);
    if (offsets.size() != 1) {
      String how = offsets.isEmpty() ? "never happens" : "happens twice";
      throw new BadValueException(text, how + " in " + zone + ", as clocks change; add its offset");
    }
    return local.toInstant(offsets.get(0));
  }

  private static @Nullable Matcher splitTime(String text) {
    if (text.length() > MAX_LENGTH || text.indexOf(':') < 0) {
      return null;
    }
    Matcher parts = DATE_AND_TIME.matcher(text);
    return parts.matches() ? parts : null;
  }

  private static LocalTime timeOfDay(String text, Matcher parts) {
    int hour = parseInt(parts.group("hour"));
    String half = parts.group("half");
    String second = parts.group("second");
    String fraction = parts.group("fraction");
    if (half != null) {
      if (hour > 12) {
        throw new BadValueException(text, "has both a 24-hour time and AM or PM");
      }
      hour = hour % 12 + (half.equalsIgnoreCase("P") ? 12 : 0);
    }
    try {
      return LocalTime.of(
          hour,
          parseInt(parts.group("minute")),
          second == null ? 0 : parseInt(second),
          fraction == null ? 0 : parseInt(fraction + "0".repeat(9 - fraction.length())));
    } catch (DateTimeException e) {
      throw new BadValueException(text, "has a time outside 00:00:00 to 23:59:59");
    }
  }

  private static BadValueException outOfRange(String text) {
    return new BadValueException(text, "is outside the years 1 to 9999");
  }

  /** What {@link Instant#toString} gives, without the formatter that would dominate an export. */
  static String format(Timestamp time) {
    LocalDate date = LocalDate.ofEpochDay(Math.floorDiv(time.getSeconds(), SECONDS_PER_DAY));
    int second = Math.floorMod(time.getSeconds(), SECONDS_PER_DAY);
    int micros = time.getNanos() / 1000;
    byte[] text = "0000-00-00T00:00:00.000000Z".getBytes(ISO_8859_1);
    putDigits(text, 3, date.getYear());
    putDigits(text, 6, date.getMonthValue());
    putDigits(text, 9, date.getDayOfMonth());
    putDigits(text, 12, second / 3600);
    putDigits(text, 15, second / 60 % 60);
    putDigits(text, 18, second % 60);
    putDigits(text, 25, micros);
    int end = micros == 0 ? 19 : micros % 1000 == 0 ? 23 : 26;
    text[end] = 'Z';
    return new String(text, 0, end + 1, ISO_8859_1);
  }

  private static void putDigits(byte[] text, int last, int number) {
    for (int at = last, rest = number; rest > 0; at--, rest /= 10) {
      text[at] = (byte) ('0' + rest % 10);
    }
  }
}
