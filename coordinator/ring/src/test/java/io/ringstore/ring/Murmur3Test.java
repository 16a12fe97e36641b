package io.ringstore.ring;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.InputStream;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class Murmur3Test {
  /** The file holds keys in hex, and the tokens that Cassandra 5.0.9 gives them. */
  @Test
  void matchesCassandraOnWholeArraysAndOnSlices() throws IOException {
    List<String> rows;
    try (InputStream in = getClass().getResourceAsStream("/murmur3-tokens.tsv")) {
      rows = new String(in.readAllBytes(), UTF_8).lines().toList();
    }

    assertThat(rows).hasSize(600);
    for (String row : rows) {
      String[] columns = row.split("\t", -1);
      byte[] key = HexFormat.of().parseHex(columns[0]);
      byte[] padded = HexFormat.of().parseHex("ff01fe" + columns[0] + "80ff");
      long expected = Long.parseLong(columns[1]);
      assertThat(Murmur3.token(key)).as(row).isEqualTo(expected);
      assertThat(Murmur3.token(padded, 3, key.length)).as(row).isEqualTo(expected);
    }
  }

  @Test
  void refusesASliceOutsideTheArray() {
    assertThatThrownBy(() -> Murmur3.token(new byte[4], 2, -1))
        .isInstanceOf(IndexOutOfBoundsException.class);
  }

  @Test
  void textHasTheTokenOfItsUtf8Bytes() {
    int[] edges = {0, '?', 0x7F, 0x80, 0x7FF, 0x800, 0xD800, 0xDFFF, 0xFFFF, 0x10000, 0x10FFFF};
    int[] bounds = {0x80, 0x800, 0x10000, 0x110000};
    Random random = new Random(1);
    for (int round = 0; round < 20_000; round++) {
      StringBuilder text = new StringBuilder();
      for (int left = random.nextInt(40); left > 0; left--) {
        text.appendCodePoint(
            random.nextInt(5) == 0
                ? edges[random.nextInt(edges.length)]
                : random.nextInt(bounds[random.nextInt(1 + round % 4)]));
      }
      String key = text.toString();
      assertThat(Murmur3.token(key)).as(key).isEqualTo(Murmur3.token(key.getBytes(UTF_8)));
    }
  }
}
