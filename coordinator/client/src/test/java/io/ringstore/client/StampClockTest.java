package io.ringstore.client;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringstore.client.StampClock.Stamp;
import java.util.List;
import org.junit.jupiter.api.Test;

class StampClockTest {
  private static final long SECOND_NANOS = 1_000_000_000;
  private static final long SECOND_MICROS = 1_000_000;
  private static final long TIME = 1_000_000 * SECOND_MICROS;

  private final StampClock clock = new StampClock();

  @Test
  void addsMonotonicTimeToTheLastReport() {
    clock.observe(0, true, -9 * SECOND_NANOS);
    assertThat(clock.isSet()).isFalse();

    clock.observe(TIME, true, -5 * SECOND_NANOS);

    assertThat(clock.next(-5 * SECOND_NANOS).micros()).isEqualTo(TIME + 1);
    assertThat(clock.next(-5 * SECOND_NANOS).micros()).isEqualTo(TIME + 2);
    assertThat(clock.next(-3 * SECOND_NANOS).micros()).isEqualTo(TIME + 2 * SECOND_MICROS);
  }

  @Test
  void aFrameThatArrivesLateDoesNotSetItBack() {
    clock.observe(TIME, true, 0);
    clock.observe(TIME + 1, true, 2 * SECOND_NANOS);

    assertThat(clock.next(2 * SECOND_NANOS).micros()).isGreaterThan(TIME + 1_990_000);
  }

  @Test
  void aMonotonicClockThatRunsFastDoesNotCarryItAway() {
    long nanos = 0;
    long time = TIME;
    for (int frame = 0; frame < 1_000_000; frame++) {
      nanos += 500_100;
      time += 500;
      clock.observe(time, true, nanos);
    }

    assertThat(clock.next(nanos).micros()).isBetween(time + 1, time + 10);
  }

  @Test
  void tellsAStampThatQueuedFromOneThatWasWrong() {
    clock.observe(TIME, true, 0);
    Stamp stamp = clock.next(0);

    clock.observe(TIME + 3 * SECOND_MICROS, true, 3 * SECOND_NANOS);
    assertThat(clock.wasBehind(stamp)).isFalse();
    assertThat(clock.hasPassed(stamp)).isTrue();

    clock.observe(TIME + 9 * SECOND_MICROS, true, 4 * SECOND_NANOS);
    assertThat(clock.wasBehind(stamp)).isTrue();
  }

  @Test
  void correctionsKeepCallOrderWhicheverComesFirst() {
    clock.observe(TIME, true, 0);
    Stamp first = clock.next(0);
    Stamp second = clock.next(0);
    clock.observe(TIME + 60 * SECOND_MICROS, true, 1_000_000);
    Stamp third = clock.next(1_000_000);

    long secondCorrected = clock.corrected(second).micros();
    clock.observe(TIME + 60 * SECOND_MICROS + 9_000, true, 2_000_000);
    long firstCorrected = clock.corrected(first).micros();

    assertThat(List.of(TIME + 59 * SECOND_MICROS, firstCorrected, secondCorrected, third.micros()))
        .isSorted()
        .doesNotHaveDuplicates();
  }

  @Test
  void neverGoesBelowATimeThatItHasSeen() {
    clock.observe(TIME + 5 * SECOND_MICROS, true, 0);
    clock.observe(TIME, true, 1_000);

    Stamp stamp = clock.next(1_000);

    assertThat(stamp.micros()).isGreaterThan(TIME + 5 * SECOND_MICROS);
    assertThat(clock.wasBehind(stamp)).isFalse();
    assertThat(clock.hasPassed(stamp)).isFalse();
  }

  @Test
  void aNodeThatStartsAloneInTheFutureDoesNotCarryItAway() {
    clock.observe(TIME, true, 0);
    clock.observe(TIME + 3_600 * SECOND_MICROS, false, SECOND_NANOS);

    assertThat(clock.next(SECOND_NANOS).micros()).isBetween(TIME, TIME + SECOND_MICROS);
  }

  @Test
  void givesUpATimeThatNobodyVouchedForOnceItIsRefused() {
    clock.observe(TIME + 3_600 * SECOND_MICROS, false, 0);
    Stamp wrong = clock.next(0);
    clock.observe(TIME, true, 0);
    clock.stepBackFrom(wrong);

    assertThat(clock.next(SECOND_NANOS).micros()).isEqualTo(TIME + SECOND_MICROS);
  }

  @Test
  void afterTheClusterStepsBackItWaitsForTheTimeToCatchUp() {
    clock.observe(TIME, true, 0);
    Stamp last = clock.next(0);
    clock.observe(TIME - 5 * SECOND_MICROS, true, 0);
    clock.stepBackFrom(last);

    assertThat(clock.next(SECOND_NANOS).micros()).isEqualTo(last.micros() + 1);
    assertThat(clock.next(6 * SECOND_NANOS).micros()).isEqualTo(TIME + SECOND_MICROS);
  }
}
