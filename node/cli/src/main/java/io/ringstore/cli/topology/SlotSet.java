package io.ringstore.cli.topology;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import io.ringstore.cli.shell.UsageException;
import io.ringstore.cli.text.ValueText;
import io.ringstore.ring.RedisSlots;
import io.ringstore.v1.SlotMove;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Some slots, written as Redis writes them: {@code 7 100-199}. */
final class SlotSet {
  private static final Pattern RUN = Pattern.compile("(\\d{1,9})(?:-(\\d{1,9}))?");

  private final BitSet slots = new BitSet();

  /** Commas separate as well as spaces do. */
  static SlotSet parse(String text) {
    SlotSet set = new SlotSet();
    for (String run :
        Splitter.on(CharMatcher.whitespace().or(CharMatcher.is(',')))
            .omitEmptyStrings()
            .split(text)) {
      Matcher ends = RUN.matcher(run);
      int first = ends.matches() ? Integer.parseInt(ends.group(1)) : -1;
      int last = first < 0 || ends.group(2) == null ? first : Integer.parseInt(ends.group(2));
      if (first < 0 || first > last || last >= RedisSlots.COUNT) {
        throw new UsageException(
            ValueText.quote(run)
                + " names no slots; write one from 0 to 16383, or a range such as 100-199");
      }
      set.add(first, last);
    }
    return set;
  }

  void add(int first, int last) {
    slots.set(first, last + 1);
  }

  int size() {
    return slots.cardinality();
  }

  List<SlotMove.Slots> runs() {
    List<SlotMove.Slots> runs = new ArrayList<>();
    for (int first = slots.nextSetBit(0);
        first >= 0;
        first = slots.nextSetBit(slots.nextClearBit(first))) {
      runs.add(
          SlotMove.Slots.newBuilder()
              .setFirst(first)
              .setLast(slots.nextClearBit(first) - 1)
              .build());
    }
    return runs;
  }

  @Override
  public String toString() {
    return runs().stream()
        .map(run -> run.getFirst() + (run.getFirst() == run.getLast() ? "" : "-" + run.getLast()))
        .collect(Collectors.joining(" "));
  }
}
