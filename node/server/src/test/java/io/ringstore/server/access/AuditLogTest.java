package io.ringstore.server.access;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import io.ringstore.model.failure.Failures;
import io.ringstore.server.tls.Secrets;
import io.ringstore.v1.Failure;
import io.ringstore.v1.Reason;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class AuditLogTest {
  private static final Failure DENIED = Failures.notApplied(Reason.PERMISSION_DENIED, "no");

  private final List<String> lines = new ArrayList<>();
  private Instant now = Instant.parse("2030-01-01T00:00:00Z");
  private final AuditLog audit = new AuditLog(() -> now, lines::add);

  @Test
  void aUsersTextStaysOneShortLineOfAscii() {
    String token = Secrets.newToken();
    audit.record("ann", "10.0.0.1:5", "Drop", "a\"\n\033[2J" + (char) 0x202E + token, null);
    audit.record(
        "ann", "10.0.0.1:5", "Drop", "x".repeat(100_000), Failures.unknown(Reason.TIMEOUT, "late"));

    assertThat(lines.get(0))
        .isEqualTo(
            "{\"time\":\"2030-01-01T00:00:00Z\",\"who\":\"ann\",\"from\":\"10.0.0.1:5\",\"action\":\"Drop\","
                + "\"request\":\"a\\\"\\n\\u001B[2J\\u202Erst_...\",\"outcome\":\"done\"}");
    assertThat(lines.get(1))
        .hasSizeLessThan(2_300)
        .contains("\"outcome\":\"unknown\",\"reason\":\"TIMEOUT\"");
  }

  @Test
  void aFloodOfRefusalsIsCountedAndHidesNothingElse() {
    for (int i = 0; i < AuditLog.LINES_PER_MINUTE + 500; i++) {
      audit.record(null, "", "Get", null, Caller.REVOKED);
    }
    audit.record("ann", "", "Drop", null, DENIED);
    audit.record("root", "", "Drop", null, null);
    assertThat(lines).hasSize(AuditLog.LINES_PER_MINUTE + 2);

    now = now.plusSeconds(60);
    audit.record(null, "", "Get", null, Caller.REVOKED);
    assertThat(Iterables.getLast(lines)).contains("\"who\":null", "\"omitted\":500");
  }

  @Test
  void failuresAreRationedForEachTokenButWhatMayHaveChangedNeverIs() {
    Failure failed = Failures.notApplied(Reason.UNKNOWN_TABLE, "no");
    for (int i = 0; i < 500; i++) {
      audit.record("ann", "", "Drop", null, failed);
    }
    assertThat(lines).hasSize(AuditLog.LINES_PER_MINUTE);

    lines.clear();
    audit.record("bob", "", "Drop", null, failed);
    audit.record("ann", "", "Drop", null, DENIED);
    for (int i = 0; i < 100; i++) {
      audit.record("ann", "", "Drop", null, null);
      audit.record("ann", "", "Drop", null, Failures.unknown(failed));
    }
    assertThat(lines).hasSize(202);
  }
}
