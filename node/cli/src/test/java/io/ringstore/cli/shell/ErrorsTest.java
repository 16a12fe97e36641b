package io.ringstore.cli.shell;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.ringstore.client.RingstoreException;
import io.ringstore.model.failure.Failures;
import io.ringstore.v1.Reason;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Map;
import java.util.concurrent.CompletionException;
import org.junit.jupiter.api.Test;
import picocli.CommandLine;
import picocli.CommandLine.Command;

class ErrorsTest {
  @Command
  record FailingWrite(RuntimeException error) implements Runnable, Writes {
    @Override
    public void run() {
      throw error;
    }
  }

  @Test
  void aWriteInDoubtIsNeverCalledNotApplied() {
    RuntimeException timeout = new RingstoreException(Failures.unknown(Reason.TIMEOUT, "too slow"));
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    Terminal terminal =
        new Terminal(
            InputStream.nullInputStream(), OutputStream.nullOutputStream(), err, Map.of(), "");

    int status =
        new CommandLine(new FailingWrite(new CompletionException(timeout)))
            .setExecutionExceptionHandler(new Errors(terminal))
            .execute();

    assertThat(status).isEqualTo(1);
    assertThat(err.toString(UTF_8))
        .startsWith("error: too slow\n")
        .contains("outcome is unknown")
        .doesNotContain("not applied");
  }
}
