package io.ringstore.routing;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import io.ringstore.model.failure.Limits;
import io.ringstore.model.key.Key;
import io.ringstore.model.key.KeySpan;
import io.ringstore.model.metadata.Metadata;
import io.ringstore.model.request.RowPresenter;
import io.ringstore.model.row.KeyedRow;
import io.ringstore.model.schema.TableSchema;
import io.ringstore.peer.v1.Read;
import io.ringstore.routing.quorum.Found;
import io.ringstore.routing.quorum.Miss;
import io.ringstore.routing.quorum.ReadRound;
import io.ringstore.v1.Result;
import io.ringstore.v1.RowPage;
import java.util.ArrayDeque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Fills one page, in as many rounds as it takes to cross spans, replica sets and disagreements. */
final class PageReader implements ReadRound.Listener {
  private static final int MOST_ROUNDS = 256;

  private final ReadTask task;
  private final PagePlan plan;
  private final Metadata metadata;
  private final TableSchema table;
  private final List<KeySpan> allSpans;
  private final RowPresenter presenter;
  private final long nowMicros;
  private final long halfTimeNanos;
  private final RowPage.Builder page = RowPage.newBuilder();

  /** What is left to read, in reading order. */
  private final ArrayDeque<KeySpan> spans = new ArrayDeque<>();

  private @Nullable KeySpan asked;
  private long rowsLeft;
  private int room;
  private long bytes;
  private int dead;
  private int rounds;

  PageReader(ReadTask task, PagePlan plan, Metadata metadata) {
    this.task = task;
    this.plan = plan;
    this.metadata = metadata;
    table = metadata.table(plan.table());
    allSpans = plan.keys().spans(table);
    nowMicros = task.nowMicros();
    presenter = new RowPresenter(table, plan.projection(), nowMicros);
    long now = task.coordinator.messenger.loop().nanoTime();
    halfTimeNanos = now + (task.deadlineNanos - now) / 2;
    PageToken token =
        plan.pageToken().isEmpty() ? null : PageToken.decode(plan.pageToken(), fingerprint());
    for (KeySpan span : plan.reverse() ? Lists.reverse(allSpans) : allSpans) {
      KeySpan left = token == null ? span : span.beyond(token.position(), plan.reverse());
      if (!left.isEmpty()) {
        spans.add(left);
      }
    }
    rowsLeft = token != null ? token.rowsLeft() : plan.limit() == 0 ? Long.MAX_VALUE : plan.limit();
    room =
        (int)
            Math.min(
                rowsLeft,
                plan.pageSize() == 0
                    ? Limits.DEFAULT_PAGE_ROWS
                    : Math.min(plan.pageSize(), Limits.PAGE_ROWS));
  }

  void readMore() {
    Coordinator coordinator = task.coordinator;
    boolean full = room == 0 || bytes >= Limits.PAGE_BYTES / 2 || dead >= Limits.PAGE_TOMBSTONES;
    boolean late =
        rounds >= MOST_ROUNDS
            || (rounds > 0 && coordinator.messenger.loop().nanoTime() - halfTimeNanos > 0);
    if (spans.isEmpty() || full || late) {
      finish();
      return;
    }
    if (rounds > 0 && task.isVouchedFor()) {
      task.onMissed(Miss.UNSETTLED);
      return;
    }
    rounds++;
    KeySpan span = metadata.withSameReplicas(table, spans.element());
    asked = span;
    Read.Builder read =
        Read.newBuilder()
            .setFrom(span.from().toByteString())
            .setTo(span.to().toByteString())
            .setReverse(plan.reverse())
            .setRowLimit(room)
            .setNowMicros(nowMicros);
    task.read(
        metadata,
        table,
        table.isLinearizable() ? plan.keys().partition(table) : null,
        plan.consistency(),
        read,
        coordinator.pagePatience,
        this);
  }

  @Override
  public void onFound(Found found) {
    try {
      task.observe(found.rows(), nowMicros);
      KeySpan span = requireNonNull(asked);
      Key reached = found.cut() != null ? found.cut() : plan.reverse() ? span.from() : span.to();
      dead += found.rows().deletes().pieces().size();
      for (KeyedRow row :
          plan.reverse() ? Lists.reverse(found.rows().rows()) : found.rows().rows()) {
        // Merged replies can hold more than any one of them.
        if (room == 0 || (page.getRowsCount() > 0 && bytes + row.size() > Limits.PAGE_BYTES)) {
          reached = plan.reverse() ? row.key().next() : row.key();
          room = 0;
          break;
        }
        add(row);
      }
      KeySpan left = spans.remove().beyond(reached, plan.reverse());
      if (!left.isEmpty()) {
        spans.addFirst(left);
      }
      readMore();
    } catch (RuntimeException e) {
      task.abort(e);
    }
  }

  @Override
  public void onMissed(Miss miss) {
    if (rounds > 1) {
      finish(); // What was read is good, and the next page meets the trouble if it lasts.
    } else {
      task.onMissed(miss);
    }
  }

  private void add(KeyedRow stored) {
    io.ringstore.v1.Row row = presenter.present(stored);
    if (row == null) {
      dead++;
      return;
    }
    page.addRows(row);
    // A wide table's nulls take room in the page that they do not take on disk.
    bytes += Math.max(stored.size(), 4L * row.getValuesCount());
    room--;
    rowsLeft--;
  }

  private void finish() {
    if (!spans.isEmpty() && rowsLeft > 0) {
      Key position = plan.reverse() ? spans.element().to() : spans.element().from();
      page.setNextPageToken(new PageToken(position, rowsLeft).encode(fingerprint()));
    }
    task.finish(Result.newBuilder().setPage(page.addAllColumns(presenter.columnNames())));
  }

  private long fingerprint() {
    return PageToken.fingerprint(allSpans, plan.reverse(), plan.limit());
  }
}
