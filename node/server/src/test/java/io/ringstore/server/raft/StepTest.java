package io.ringstore.server.raft;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StepTest {
  /** Each digit is a member, and member 1 leads. */
  @ParameterizedTest(name = "voters {0}, wanted {1}, reachable {2}: {3}")
  @CsvSource({
    "123, 123, 12, wait",
    "1, 123, 13, ADD 3",
    "1, 12, 1, wait",
    "123, 124, 124, REMOVE 3",
    "123, 124, 12, REMOVE 3",
    "123, 124, 123, wait",
    "123, 124, 1234, ADD 4",
    "1234, 124, 1234, REMOVE 3",
    "123, 12, 13, wait",
    "123, 14, 14, wait",
    "123, 23, 13, HAND_OVER 3",
    "1, 2, 12, ADD 2",
    "1, 2, 1, wait"
  })
  void choosesTheNextStep(String voters, String wanted, String reachable, String expected) {
    assertThat(
            Step.next(1, members(voters), members(wanted), members(reachable))
                .map(step -> step.kind() + " " + step.member())
                .orElse("wait"))
        .isEqualTo(expected);
  }

  private static Set<Integer> members(String digits) {
    return digits.chars().mapToObj(digit -> digit - '0').collect(Collectors.toSet());
  }
}
