package io.ringstore.cli.text;

import static java.lang.Integer.parseInt;

import io.ringstore.cli.text.Spelling.DateOrder;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.Month;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads calendar dates: in digits, or with an English month name. Years have four digits. */
final class DateText {
  private static final String WEEKDAY = "(?i)(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? +)?";
  private static final String DAY = "(?<day>\\d\\d?)(?:st|nd|rd|th)?";
  private static final String MONTH = "(?<month>[a-z]{3,9})";
  private static final String GAP = "[-/., ]{1,2}";
  private static final String YEAR = "(?<year>\\d{4})";

  private static final Pattern YEAR_FIRST = Pattern.compile("(\\d{4})([-/.])(\\d\\d?)\\2(\\d\\d?)");
  private static final Pattern COMPACT = Pattern.compile("((?:19|2\\d)\\d\\d)(\\d\\d)(\\d\\d)");
  private static final Pattern YEAR_LAST = Pattern.compile("(\\d\\d?)([-/.])(\\d\\d?)\\2(\\d{4})");
  private static final Pattern DAY_THEN_NAME =
      Pattern.compile(WEEKDAY + DAY + GAP + MONTH + GAP + YEAR);
  private static final Pattern NAME_THEN_DAY =
      Pattern.compile(WEEKDAY + MONTH + GAP + DAY + GAP + YEAR);

  private final @Nullable DateOrder order;

  DateText(@Nullable DateOrder order) {
    this.order = order;
  }

  /** The date, or null if the text has the shape of none. */
  @Nullable LocalDate parse(String text) {
    Matcher m = YEAR_FIRST.matcher(text);
    if (m.matches()) {
      return date(text, m.group(1), parseInt(m.group(3)), parseInt(m.group(4)));
    }
    if (m.usePattern(YEAR_LAST).matches()) {
      int first = parseInt(m.group(1));
      int second = parseInt(m.group(3));
      if (order == null && first != second && first <= 12 && second <= 12) {
        throw new BadValueException(
                text,
                "is ambiguous: write %s or %s"
                    .formatted(
                        date(text, m.group(4), second, first),
                        date(text, m.group(4), first, second)))
            .orPass("--date-order dmy (day first) or mdy");
      }
      boolean dayFirst = order == null ? first > 12 : order == DateOrder.DMY;
      return date(text, m.group(4), dayFirst ? second : first, dayFirst ? first : second);
    }
    if (m.usePattern(COMPACT).matches()) {
      return date(text, m.group(1), parseInt(m.group(2)), parseInt(m.group(3)));
    }
    if (m.usePattern(DAY_THEN_NAME).matches() || m.usePattern(NAME_THEN_DAY).matches()) {
      String name = m.group("month").toUpperCase(Locale.ROOT);
      for (Month month : Month.values()) {
        if (month.name().startsWith(name)) {
          return date(text, m.group("year"), month.getValue(), parseInt(m.group("day")));
        }
      }
    }
    return null;
  }

  private static LocalDate date(String text, String year, int month, int day) {
    if (parseInt(year) == 0) {
      throw new BadValueException(text, "is before the year 1");
    }
    try {
      return LocalDate.of(parseInt(year), month, day);
    } catch (DateTimeException e) {
      throw new BadValueException(
          text, "is not in the calendar: " + year + " has no day " + day + " of month " + month);
    }
  }
}
