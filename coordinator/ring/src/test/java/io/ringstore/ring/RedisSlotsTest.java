package io.ringstore.ring;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;

class RedisSlotsTest {
  /** The file holds keys in hex, and what CLUSTER KEYSLOT of Redis 7.0.15 says of them. */
  @Test
  void matchesRedis() throws IOException {
    List<String> rows;
    try (InputStream in = getClass().getResourceAsStream("/redis-slots.tsv")) {
      rows = new String(in.readAllBytes(), UTF_8).lines().toList();
    }

    assertThat(rows).hasSize(209);
    for (String row : rows) {
      String[] columns = row.split("\t", -1);
      assertThat(RedisSlots.slot(HexFormat.of().parseHex(columns[0])))
          .as(row)
          .isEqualTo(Integer.parseInt(columns[1]));
    }
  }

  @Test
  void slotsKeepTheirPlacesInOrder() {
    assertThat(RedisSlots.token(0)).isEqualTo(0x8002_0000_0000_0000L);
    assertThat(RedisSlots.token(16_383)).isEqualTo(0x7FFE_0000_0000_3FFFL);
    for (int slot = 1; slot < RedisSlots.COUNT; slot++) {
      assertThat(RedisSlots.token(slot)).isGreaterThan(RedisSlots.token(slot - 1));
    }
  }
}
