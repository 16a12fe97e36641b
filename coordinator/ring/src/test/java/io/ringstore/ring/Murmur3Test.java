package io.ringstore.ring;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.InputStream;
import java.util.HexFormat;
import java.util.List;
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
}
