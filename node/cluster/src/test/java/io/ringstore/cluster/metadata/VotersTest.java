package io.ringstore.cluster.metadata;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringstore.v1.Member;
import io.ringstore.v1.MemberState;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class VotersTest {
  /** A letter is a member in that data centre; a capital one only coordinates. */
  @ParameterizedTest
  @CsvSource({
    "aaaaaa, aaaaa",
    "aaabbbC, aabbC",
    "CCCCaaabbb, Caabb",
    "abC, abC",
    "aaabC, abC",
    "aabC, abC",
    "aaabc, aaabc",
    "aaB, aaB",
    "aB, a",
    "aaAAAA, aaA",
    "AAAAaaaaa, aaaaa",
    "aaaaaBBBBB, aaaBB",
    "aaaBCD, aaaBC"
  })
  void aWitnessBreaksTheTieAndCoordinatorsStayAMinority(String members, String voters) {
    List<Member> all = new ArrayList<>();
    for (int i = 0; i < members.length(); i++) {
      char letter = members.charAt(i);
      Member.Builder member =
          Member.newBuilder()
              .setNumber(all.size() + 1)
              .setName(String.valueOf(letter))
              .setDc(String.valueOf(Character.toLowerCase(letter)))
              .setState(MemberState.NORMAL)
              .setCoordinatorOnly(Character.isUpperCase(letter));
      all.add((member.getCoordinatorOnly() ? member : member.addTokens(all.size())).build());
    }

    assertThat(
            Voters.assign(all).stream()
                .filter(Member::getVoter)
                .map(Member::getName)
                .collect(Collectors.joining()))
        .isEqualTo(voters);
  }
}
