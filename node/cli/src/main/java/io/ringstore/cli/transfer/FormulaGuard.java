package io.ringstore.cli.transfer;

/**
 * Keeps a spreadsheet from running a CSV field as a formula, by putting an apostrophe before it.
 *
 * <p>Text that already looks guarded, such as {@code '=1}, gets one more apostrophe. That makes
 * {@link #remove} the exact inverse of {@link #add}, while {@code 'tis} passes both unchanged.
 */
final class FormulaGuard {
  /** With the full-width forms, which East Asian spreadsheets take as the plain ones. */
  private static final String STARTS_FORMULA = "=+-@\t\r\n\uff1d\uff0b\uff0d\uff20";

  private FormulaGuard() {}

  static String add(String field) {
    return needsGuard(field) ? "'" + field : field;
  }

  static String remove(String field) {
    return field.startsWith("'") && needsGuard(field) ? field.substring(1) : field;
  }

  private static boolean needsGuard(String field) {
    for (int i = 0; i < field.length(); i++) {
      char c = field.charAt(i);
      // A spreadsheet may be set to trim spaces before it looks for a formula.
      if (c != '\'' && c != ' ') {
        return STARTS_FORMULA.indexOf(c) >= 0;
      }
    }
    return false;
  }
}
