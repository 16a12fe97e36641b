package io.ringstore.cli.shell;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import org.junit.jupiter.api.Test;

class TextTableTest {
  private final StringWriter text = new StringWriter();
  private final PrintWriter out = new PrintWriter(text);

  @Test
  void alignsByWidthOnTheScreen() {
    TextTable table = new TextTable("city", "n").alignRight(1);
    table.add("東京都", "7");
    table.add("Köln", "100");
    table.print(out);
    assertThat(text.toString().lines()).containsExactly("city      n", "東京都    7", "Köln    100");
  }

  @Test
  void printsInPartsUnderOneHeader() {
    TextTable table = new TextTable("a", "b");
    table.add("long", "1");
    table.print(out);
    table.add("x", "2");
    table.print(out);
    assertThat(text.toString().lines()).containsExactly("a     b", "long  1", "x     2");
  }

  @Test
  void cellsCanNeitherSteerTheTerminalNorForgeALine() {
    TextTable table = new TextTable("a");
    table.add("\033[2J\r\nUN" + (char) 0x9b + (char) 0x202e + "@|bold x|@");
    table.print(out);
    assertThat(text.toString().lines())
        .containsExactly("a", "\\u001b[2J\\r\\nUN\\u009b\\u202e@|bold x|@");
  }

  @Test
  void aCellThatLooksLikeMarkupIsPlainText() {
    TextTable table = new TextTable("a", "b");
    table.add("@|@", "1");
    table.add("@|x y|@", "2");
    table.print(out);
    assertThat(text.toString().lines()).containsExactly("a        b", "@|@      1", "@|x y|@  2");
  }
}
