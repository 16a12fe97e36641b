package io.ringstore.cli.transfer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.ringstore.cli.shell.Terminal;
import io.ringstore.client.RingstoreException;
import io.ringstore.model.failure.Failures;
import io.ringstore.model.failure.Limits;
import io.ringstore.model.schema.TableSchema;
import io.ringstore.v1.Failure;
import io.ringstore.v1.MutateRequest;
import io.ringstore.v1.Reason;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** An import's accounting, against a cluster that answers each write only when it is awaited. */
class ImportTest {
  private final ByteArrayOutputStream out = new ByteArrayOutputStream();
  private final ByteArrayOutputStream err = new ByteArrayOutputStream();
  private final List<MutateRequest> sent = new ArrayList<>();
  private final Map<Long, Failure> failuresByKey = new HashMap<>();
  private String interactive = "";
  private boolean json;
  private int inFlight;
  private int mostInFlight;
  private Runnable onSend = () -> {};
  private TableSchema table = Tables.of(List.of("id:int", "v:text"));
  private Import running;

  private int run(String file, boolean skipBadRows) throws IOException {
    Terminal terminal =
        new Terminal(InputStream.nullInputStream(), out, err, Map.of(), interactive);
    Tally tally = new Tally("k.t", false);
    WriteWindow window = new WriteWindow(MutateRequest.getDefaultInstance(), this::send, tally);
    running =
        new Import(terminal, new Progress(terminal, true, file.length()), json, window, tally);
    return running.copy(
        new Input("-", new ByteArrayInputStream(file.getBytes(UTF_8)), UTF_8),
        Tables.options(),
        new RowWrites(table, false, null),
        skipBadRows);
  }

  private CompletableFuture<?> send(MutateRequest request) {
    sent.add(request);
    mostInFlight = Math.max(mostInFlight, ++inFlight);
    onSend.run();
    Failure failure = failuresByKey.get(request.getPartitionKey(0).getIntValue());
    return new CompletableFuture<Boolean>() {
      @Override
      public Boolean join() {
        inFlight--;
        if (failure == null) {
          complete(true);
        } else {
          completeExceptionally(new RingstoreException(failure));
        }
        return super.join();
      }
    };
  }

  /** Each row's key is its line. */
  private static String rows(int count, String value) {
    return IntStream.range(2, count + 2)
        .mapToObj(line -> line + "," + value + "\n")
        .collect(joining("", "id,v\n", ""));
  }

  @Test
  void inALinearizableTableARowWaitsForItsDuplicateAndForNothingElse() throws IOException {
    table = TableSchema.of(table.definition().toBuilder().setLinearizable(true).build());
    List<Integer> inFlightAtEachSend = new ArrayList<>();
    onSend = () -> inFlightAtEachSend.add(inFlight);

    assertThat(run("id,v\n1,a\n2,a\n3,a\n2,b\n1,b\n", false)).isZero();

    assertThat(inFlightAtEachSend).containsExactly(1, 2, 3, 2, 3);
  }

  @Test
  void aBadRowStopsItAfterEverythingBeforeIsWritten() throws IOException {
    assertThat(run("id,v\n1,a\n2,b\n,c\n4,d\n", false)).isEqualTo(2);
    assertThat(sent).hasSize(2);
    assertThat(err.toString(UTF_8)).contains("line 4, column id", "part of the key");
    assertThat(out.toString(UTF_8)).contains("Wrote 2 rows to k.t.", "everything from line 4.");
  }

  @Test
  void skippedRowsAreEachReportedAndStillFailTheCommand() throws IOException {
    json = true;
    String file = "{\"id\":\"x\",\"v\":[{}]}\n{\"id\":2}\n{\"v\":[[1]],\"id\":3}\n{\"id\":4}\n";
    assertThat(run(file, true)).isEqualTo(2);
    assertThat(err.toString(UTF_8)).contains("line 1, column id", "line 3, column v");
    assertThat(out.toString(UTF_8)).contains("\"written\":2,\"skipped\":2", "_at_line\":null");
  }

  @Test
  void afterAFailedWriteEveryRowIsAccountedFor() throws IOException {
    Failure unknown = Failures.unknown(Reason.TIMEOUT, "no answer");
    failuresByKey.putAll(Map.of(10L, unknown, 11L, unknown, 20L, unknown));
    failuresByKey.put(15L, Failures.notApplied(Reason.NOT_ENOUGH_REPLICAS, "too few"));

    assertThat(run(rows(5000, "a"), false)).isEqualTo(1);

    assertThat(sent).hasSizeBetween(20, 4000);
    assertThat(err.toString(UTF_8)).contains("line 10: no answer");
    assertThat(out.toString(UTF_8).lines())
        .containsExactly(
            "Wrote " + Tally.rows(sent.size() - 4) + " to k.t.",
            "Outcome unknown: 3 rows, on lines 10-11, 20.",
            "Not written: 1 row, on line 15.",
            "Not sent: everything from line " + (sent.size() + 2) + ".",
            "It is safe to import the whole file again.");
  }

  @Test
  void manyScatteredFailuresAreSummedUpInALine() throws IOException {
    for (long line = 2; line <= 100; line += 2) {
      failuresByKey.put(line, Failures.unknown(Reason.TIMEOUT, "no answer"));
    }
    assertThat(run(rows(100, "a"), false)).isEqualTo(1);
    assertThat(out.toString(UTF_8))
        .contains("50 rows, on lines 2, 4,", "16 and others up to line 100.");
  }

  @Test
  void aFailureOfTheLastWriteIsNotMissed() throws IOException {
    failuresByKey.put(4L, Failures.unknown(Reason.TIMEOUT, "no answer"));
    assertThat(run(rows(3, "a"), false)).isEqualTo(1);
    assertThat(out.toString(UTF_8)).contains("Wrote 2 rows", "unknown: 1 row, on line 4.");
  }

  @Test
  void anInterruptedImportStillGivesOneExactSummary() throws Exception {
    Thread signal = new Thread(() -> running.interrupt());
    onSend =
        () -> {
          if (sent.size() == 100) {
            signal.start();
            while (signal.getState() != Thread.State.BLOCKED) {
              Thread.onSpinWait();
            }
          }
        };
    assertThat(run(rows(5000, "a"), false)).isEqualTo(1);
    signal.join();
    assertThat(out.toString(UTF_8))
        .containsOnlyOnce("Wrote")
        .contains("Wrote " + sent.size() + " rows", "from line " + (sent.size() + 2) + ".");
  }

  @Test
  void requestsInFlightAreBounded() throws IOException {
    assertThat(run(rows(3000, "a"), false)).isZero();
    assertThat(mostInFlight).isEqualTo(WriteWindow.MUTATIONS_IN_FLIGHT);
    assertThat(err.size()).isZero();
  }

  @Test
  void bytesInFlightAreBounded() throws IOException {
    assertThat(run(rows(5, "a".repeat(WriteWindow.BYTES_IN_FLIGHT / 3)), false)).isZero();
    assertThat(mostInFlight).isEqualTo(2);
  }

  @Test
  void neighboursInAPartitionShareAMutationInOrder() throws IOException {
    assertThat(run("id,v\n1,a\n1,b\n2,c\n1,d\n", false)).isZero();
    assertThat(sent)
        .map(
            request ->
                request.getOperationsList().stream()
                    .map(operation -> operation.getPut().getColumnsOrThrow("v").getTextValue())
                    .collect(joining()))
        .containsExactly("ab", "c", "d");
  }

  @Test
  void aValuePastTheLimitIsABadRowAndIsNeverSent() throws IOException {
    assertThat(run(rows(1, "a".repeat(Limits.VALUE_BYTES + 1)), false)).isEqualTo(2);
    assertThat(sent).isEmpty();
    assertThat(err.toString(UTF_8)).contains("line 2", "column v", "16,777,216");
  }

  @Test
  void aTerminalGetsABarThatIsErasedAtTheEnd() throws IOException {
    interactive = "2";
    assertThat(run(rows(3, "a"), false)).isZero();
    assertThat(err.toString(UTF_8)).contains("-]   0%  0 rows").endsWith("\r\u001b[K");
  }
}
