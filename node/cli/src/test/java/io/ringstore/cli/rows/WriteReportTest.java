package io.ringstore.cli.rows;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import com.google.common.net.InetAddresses;
import io.ringstore.cli.shell.Terminal;
import io.ringstore.client.Mutation;
import io.ringstore.client.RingstoreClient;
import io.ringstore.client.RingstoreException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.ServerSocket;
import java.util.Map;
import org.junit.jupiter.api.Test;

class WriteReportTest {
  @Test
  void anUnknownOutcomeSaysHowToRepeatTheWriteSafely() throws IOException {
    RingstoreException failure = interruptedWrite("order-17");
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    Terminal terminal = new Terminal(InputStream.nullInputStream(), out, err, Map.of(), "");

    assertThat(new WriteReport(terminal, true).failed(failure, true)).isEqualTo(1);

    terminal.out().flush();
    assertThat(out.toString(UTF_8)).isEqualTo("{\"applied\":null,\"request_id\":\"order-17\"}\n");
    assertThat(err.toString(UTF_8))
        .contains("outcome is unknown")
        .endsWith(" --request-id order-17\n")
        .doesNotContain("not applied");
  }

  private static RingstoreException interruptedWrite(String id) throws IOException {
    try (ServerSocket silent = new ServerSocket(0, 1, InetAddresses.forString("127.0.0.1"));
        RingstoreClient client =
            RingstoreClient.builder().contactPoints("127.0.0.1:" + silent.getLocalPort()).build()) {
      Mutation add = client.table("k.t").partition("a").increment().by("n", 1).requestId(id);
      Thread.currentThread().interrupt();
      RingstoreException failure = assertThrows(RingstoreException.class, add::execute);
      assertThat(Thread.interrupted()).isTrue();
      return failure;
    }
  }
}
