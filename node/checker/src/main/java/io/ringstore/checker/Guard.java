package io.ringstore.checker;

import org.jspecify.annotations.Nullable;

/** A condition on one row. The tests of existence ignore {@code value}. */
public record Guard(int row, Test test, long value) {
  /** Those that compare are named as the API's operators. */
  public enum Test {
    EXISTS,
    ABSENT,
    EQUAL,
    NOT_EQUAL,
    LESS,
    GREATER_OR_EQUAL
  }

  public static Guard absent(int row) {
    return new Guard(row, Test.ABSENT, 0);
  }

  boolean holds(@Nullable Long current) {
    return switch (test) {
      case EXISTS -> current != null;
      case ABSENT -> current == null;
      case EQUAL -> current != null && current == value;
      case NOT_EQUAL -> current == null || current != value;
      case LESS -> current != null && current < value;
      case GREATER_OR_EQUAL -> current != null && current >= value;
    };
  }

  @Override
  public String toString() {
    return "r"
        + row
        + switch (test) {
          case EXISTS -> " exists";
          case ABSENT -> " is absent";
          case EQUAL -> " == " + value;
          case NOT_EQUAL -> " != " + value;
          case LESS -> " < " + value;
          case GREATER_OR_EQUAL -> " >= " + value;
        };
  }
}
