package io.ringstore.routing.quorum;

import static java.util.Objects.requireNonNull;

import io.ringstore.model.key.KeySpan;
import io.ringstore.model.key.TokenRange;
import io.ringstore.model.row.Marks;
import io.ringstore.peer.v1.Page;
import io.ringstore.peer.v1.Request;
import io.ringstore.peer.v1.TableTimes;
import io.ringstore.routing.peer.Messenger;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Pages can be merged only if they were read at the same marks. Otherwise one replica may have read
 * a row before the delete that another has since forgotten.
 */
final class CommonMarks {
  private CommonMarks() {}

  /**
   * The marks on {@code span} that all of {@code sources} read at. If they differ, it tells the
   * laggards, in requests like {@code header}, and gives null: the read must start again.
   */
  static @Nullable Marks of(
      Messenger messenger,
      Quorum quorum,
      long sources,
      @Nullable Page[] pages,
      KeySpan span,
      Request.Builder header) {
    Map<Integer, Marks> marks = new TreeMap<>();
    Marks latest = Marks.NONE;
    for (long left = sources; left != 0; left &= left - 1) {
      int position = Long.numberOfTrailingZeros(left);
      Marks own = Marks.of(requireNonNull(pages[position]).getMarks()).within(TokenRange.of(span));
      marks.put(position, own);
      latest = latest.equals(own) ? latest : latest.max(own);
    }
    marks.values().removeIf(latest::equals);
    for (int laggard : marks.keySet()) {
      TableTimes.Builder purge =
          TableTimes.newBuilder().setTable(span.from().table()).setTimes(latest.toMessage());
      messenger.send(quorum.member(laggard), header.clone().setPurge(purge).build());
    }
    return marks.isEmpty() ? latest : null;
  }
}
