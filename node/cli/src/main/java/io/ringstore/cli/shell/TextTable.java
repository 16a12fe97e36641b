package io.ringstore.cli.shell;

import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Help.Ansi;

/**
 * Prints rows in aligned columns, with every cell escaped. A long table can be printed in parts:
 * the header appears once, and columns only ever widen.
 */
public final class TextTable {
  /** A longer cell pushes its own row to the right, and leaves the others as they are. */
  private static final int MAX_PADDED_WIDTH = 60;

  private final List<List<String>> pending = new ArrayList<>();
  private final int[] widths;
  private final boolean[] alignedRight;

  public TextTable(String... header) {
    this(List.of(header));
  }

  public TextTable(List<String> header) {
    widths = new int[header.size()];
    alignedRight = new boolean[header.size()];
    add(header);
  }

  /** Aligns the given columns, counted from 0, as numbers are. */
  public TextTable alignRight(int... columns) {
    for (int column : columns) {
      alignedRight[column] = true;
    }
    return this;
  }

  public void add(String... cells) {
    add(List.of(cells));
  }

  public void add(List<String> cells) {
    List<String> row = cells.stream().map(TerminalText::escape).toList();
    for (int i = 0; i < widths.length; i++) {
      widths[i] = Math.max(widths[i], width(row.get(i)));
    }
    pending.add(row);
  }

  /** Prints the rows added since the last call. */
  public void print(PrintWriter out) {
    for (List<String> row : pending) {
      StringBuilder line = new StringBuilder();
      for (int i = 0; i < widths.length; i++) {
        String cell = row.get(i);
        String padding = " ".repeat(widths[i] - width(cell));
        line.append(alignedRight[i] ? padding + cell : cell + padding).append("  ");
      }
      out.println(line.toString().stripTrailing());
    }
    pending.clear();
  }

  /** Columns on the screen: East Asian characters take two. */
  private static int width(String cell) {
    if (cell.length() >= MAX_PADDED_WIDTH) {
      return MAX_PADDED_WIDTH;
    }
    // Text takes @|...|@ for markup, and throws if it names no style.
    String plain = cell.replace('@', ' ');
    return Math.min(MAX_PADDED_WIDTH, Ansi.OFF.new Text(plain).getCJKAdjustedLength());
  }
}
