package io.ringstore.cli.load;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringstore.cli.load.Generator.Checks;
import io.ringstore.cli.load.MemoryDriver.Flaw;
import io.ringstore.cli.shell.ExitStatus;
import io.ringstore.cli.shell.Terminal;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.zip.DeflaterOutputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class GeneratorTest {
  private static final int ROWS = 1_050;

  private final MemoryDriver store = new MemoryDriver();
  private final Ledger ledger = new Ledger(7_000, ROWS, 100);
  private final Generator generator = new Generator(store, ledger, 64, Checks.FRESHNESS, 10);

  @AfterEach
  void stop() {
    store.close();
  }

  @Test
  void anOpenLoopStartsWhatIsDueAndNoMore() throws Exception {
    generator.fill().await();

    Tally tally = generator.runAt(Workload.READ, Duration.ofMillis(200), 1_000).await();

    assertThat(tally.operations()).isBetween(1L, 200L);
    assertThat(ledger.examples()).isEmpty();
  }

  @ParameterizedTest
  @EnumSource
  void aStoreThatFailsHonestlyHasNoFaults(Workload workload) throws Exception {
    generator.fill().await();
    store.flaw = Flaw.FAILS_HONESTLY;
    Tally tally = runUntilAFailure(workload);
    Tally reads = generator.readAll().await();

    assertThat(tally.lastError()).isEqualTo("planted");
    assertThat(reads.operations()).isEqualTo(ledger.rows());
    assertThat(ledger.examples()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "DROPS_WRITES, WRITE, LOST",
    "DROPS_DELETES, DELETE, REVIVED",
    "DAMAGES_VALUES, WRITE, WRONG"
  })
  void eachFlawIsFoundAndFailsTheCommand(Flaw flaw, Step.Kind change, Fault fault)
      throws Exception {
    generator.fill().await();
    store.flaw = flaw;
    Tally changes = Run.start(generator, sweep(change)).await();
    LoadReport report = new LoadReport(Workload.WRITE, changes);
    report.addVerification(ledger, generator.readAll().await());

    ByteArrayOutputStream errors = new ByteArrayOutputStream();
    Terminal terminal =
        new Terminal(
            InputStream.nullInputStream(), OutputStream.nullOutputStream(), errors, Map.of(), "");
    assertThat(report.print(terminal, true)).isEqualTo(ExitStatus.FAILED);
    assertThat(ledger.count(fault)).isEqualTo(ROWS);
    assertThat(errors.toString(StandardCharsets.UTF_8)).containsIgnoringCase(fault + ": key 70");
  }

  @Test
  void aWriteThatShowsAfterItWasRefusedIsWrong() throws Exception {
    store.flaw = Flaw.APPLIES_REFUSED_WRITES;
    runUntilAFailure(Workload.WRITE);

    generator.readAll().await();

    assertThat(ledger.count(Fault.WRONG)).isPositive();
  }

  @Test
  void aSliceWithMissingRowsIsFound() throws Exception {
    store.flaw = Flaw.DROPS_WRITES;
    generator.fill().await();
    store.flaw = Flaw.FAILS_HONESTLY;

    runUntilAFailure(Workload.SLICE);

    assertThat(ledger.count(Fault.LOST)).isPositive();
  }

  @Test
  void slicesStayInsideOnePartition() {
    SplittableRandom random = new SplittableRandom(1);

    assertThat(IntStream.range(0, 5_000).mapToObj(i -> Workload.SLICE.next(random, ledger)))
        .allMatch(
            step ->
                step.row() < 1_000
                    ? step.count() == 100 && step.row() <= 900
                    : step.count() == 50 && step.row() == 1_000);
  }

  @Test
  void valuesDoNotCompress() throws IOException {
    ByteArrayOutputStream compressed = new ByteArrayOutputStream();
    try (OutputStream out = new DeflaterOutputStream(compressed)) {
      for (int i = 0; i < 1_000; i++) {
        out.write(Payloads.make(i / 10, 1 + i % 10, 100));
      }
    }

    assertThat(compressed.size()).isGreaterThan(95_000);
  }

  private Tally runUntilAFailure(Workload workload) throws InterruptedException {
    Tally tally;
    do {
      tally = generator.run(workload, Duration.ofMillis(60)).await();
    } while (tally.failed() == 0);
    return tally;
  }

  private static Script sweep(Step.Kind kind) {
    return new Script.Sweep(kind, ROWS, Duration.ofMinutes(1));
  }
}
