package io.ringstore.cli.text;

import com.fasterxml.jackson.core.io.NumberInput;
import com.fasterxml.jackson.core.io.NumberOutput;
import io.ringstore.cli.text.Spelling.DecimalMark;
import io.ringstore.model.failure.Limits;
import java.math.BigDecimal;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads the numbers of one input. Not thread-safe.
 *
 * <p>With no decimal mark given, 1.234 has a decimal point and 12,5 a decimal comma. An input that
 * holds both is refused, since its 1.234 may well be a grouped thousand.
 */
final class NumberText {
  /** Bounds the cost of the patterns and of BigDecimal, whose parser is quadratic. */
  static final int MAX_LENGTH = Limits.DECIMAL_CHARS;

  private static final Pattern WITH_DOT = grammar("\\.", ",");
  private static final Pattern WITH_COMMA = grammar(",", ".");
  private static final Pattern GROUPED_BY_DOT = Pattern.compile("[+-]?[1-9]\\d{0,2}\\.\\d{3}");

  /** From here up, spreadsheets save a whole number rounded, in exponent notation. */
  private static final long ROUNDED_BY_SPREADSHEETS = 100_000_000_000L;

  private final @Nullable DecimalMark mark;
  private @Nullable String seenDecimalComma;
  private @Nullable String seenDotThatMayGroup;

  NumberText(@Nullable DecimalMark mark) {
    this.mark = mark;
  }

  private static Pattern grammar(String point, String group) {
    String grouped = "[1-9]\\d{0,2}(?<group>[" + group + " '\u2019\u00a0\u202f])\\d{3}";
    return Pattern.compile(
        "(?<sign>[+\u2212-]?)(?=%1$s?\\d)(?<whole>%2$s(?:\\k<group>\\d{3})*+|\\d*)"
                .formatted(point, grouped)
            + "(?:%s(?<fraction>\\d*))?(?<exponent>[eE][+-]?\\d{1,9})?".formatted(point));
  }

  long parseInteger(String text, long min, long max) {
    if (mark == null && text.indexOf('.') > 0 && GROUPED_BY_DOT.matcher(text).matches()) {
      throw ambiguous(text);
    }
    BigDecimal number = new BigDecimal(plain(text));
    long value;
    try {
      value = number.longValueExact();
    } catch (ArithmeticException e) {
      throw notBetween(text, min, max);
    }
    if (value < min || value > max) {
      throw notBetween(text, min, max);
    }
    if (number.scale() < 0 && Math.abs(value) >= ROUNDED_BY_SPREADSHEETS) {
      throw new BadValueException(text, "may have been rounded; write out all of its digits");
    }
    return value;
  }

  double parseDouble(String text) {
    if (!text.isEmpty() && Character.isLetter(text.charAt(text.length() - 1))) {
      return switch (text.toLowerCase(Locale.ROOT)) {
        case "nan" -> Double.NaN;
        case "inf", "+inf", "infinity", "+infinity" -> Double.POSITIVE_INFINITY;
        case "-inf", "-infinity" -> Double.NEGATIVE_INFINITY;
        default -> throw notANumber(text);
      };
    }
    String plain = plain(text);
    double value = NumberInput.parseDouble(plain, true);
    if (Double.isInfinite(value) || (value == 0 && new BigDecimal(plain).signum() != 0)) {
      throw new BadValueException(text, "is outside the range of a double");
    }
    return value;
  }

  BigDecimal parseDecimal(String text) {
    return new BigDecimal(plain(text));
  }

  /** The shortest digits that read back as the same double, with an exponent only at extremes. */
  static String format(double value) {
    String text = NumberOutput.toString(value, true);
    double size = Math.abs(value);
    if (text.indexOf('E') < 0 || size < 1e-6 || size >= 1e15) {
      return text;
    }
    BigDecimal digits = new BigDecimal(text).stripTrailingZeros();
    return digits.setScale(Math.max(1, digits.scale())).toPlainString();
  }

  /** The number as Java spells it. */
  private String plain(String text) {
    if (text.length() > MAX_LENGTH) {
      throw new BadValueException(text, "is too long for a number");
    }
    if (mark != DecimalMark.COMMA && isPlain(text)) {
      if (mark == null && mayGroup(text)) {
        seenDotThatMayGroup = text;
        refuseMixedMarks();
      }
      return text;
    }
    String withDot = mark == DecimalMark.COMMA ? null : read(WITH_DOT, text);
    String withComma = mark == DecimalMark.DOT ? null : read(WITH_COMMA, text);
    if (withDot != null) {
      if (withComma != null && !withComma.equals(withDot) && text.indexOf(',') >= 0) {
        throw ambiguous(text);
      }
      return withDot;
    }
    if (withComma == null) {
      throw notANumber(text);
    }
    seenDecimalComma = text;
    refuseMixedMarks();
    return withComma;
  }

  /** The common case, without a pattern: digits with an optional minus and decimal point. */
  private static boolean isPlain(String text) {
    int digits = 0;
    int dots = 0;
    for (int i = text.startsWith("-") ? 1 : 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c >= '0' && c <= '9') {
        digits++;
      } else if (c != '.' || ++dots > 1) {
        return false;
      }
    }
    return digits > 0;
  }

  private boolean mayGroup(String text) {
    return seenDotThatMayGroup == null
        && text.length() > 4
        && text.charAt(text.length() - 4) == '.'
        && GROUPED_BY_DOT.matcher(text).matches();
  }

  private static @Nullable String read(Pattern grammar, String text) {
    Matcher parts = grammar.matcher(text);
    if (!parts.matches()) {
      return null;
    }
    String group = parts.group("group");
    String fraction = parts.group("fraction");
    String exponent = parts.group("exponent");
    return parts.group("sign").replace('\u2212', '-')
        + (group == null ? parts.group("whole") : parts.group("whole").replace(group, ""))
        + (fraction == null ? "" : "." + fraction)
        + (exponent == null ? "" : exponent);
  }

  private void refuseMixedMarks() {
    if (seenDecimalComma != null && seenDotThatMayGroup != null) {
      throw new BadValueException(
          seenDotThatMayGroup,
          "is ambiguous in an input that also has "
              + ValueText.quote(seenDecimalComma)
              + "; pass --decimal-mark comma if its dot groups thousands");
    }
  }

  private static BadValueException ambiguous(String text) {
    String grouped = text.replace(",", "").replace(".", "");
    String fraction =
        new BigDecimal(text.replace(',', '.').replace('\u2212', '-'))
            .stripTrailingZeros()
            .toString();
    return new BadValueException(text, "is ambiguous: write " + grouped + " or " + fraction)
        .orPass("--decimal-mark dot (as in 1,234.5) or comma (as in 1.234,5)");
  }

  private static BadValueException notBetween(String text, long min, long max) {
    return new BadValueException(text, "is not a whole number from " + min + " to " + max);
  }

  private BadValueException notANumber(String text) {
    return new BadValueException(
        text, "is not a number such as " + (mark == DecimalMark.COMMA ? "-12,5" : "-12.5"));
  }
}
