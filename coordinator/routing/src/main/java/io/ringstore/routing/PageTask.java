package io.ringstore.routing;

import io.ringstore.model.failure.Refusal;
import io.ringstore.model.key.Key;
import io.ringstore.model.metadata.Metadata;
import io.ringstore.model.schema.TableSchema;
import io.ringstore.peer.v1.HeatSample;
import io.ringstore.v1.Reason;

/** Checks a paged request, and has a page of it read. A round that must start again starts here. */
final class PageTask extends ReadTask {
  private final PagePlan plan;

  PageTask(Coordinator coordinator, PagePlan plan, long roundMicros) {
    super(coordinator, roundMicros);
    this.plan = plan;
  }

  @Override
  ReadTask inRound(Coordinator owner, long micros) {
    return new PageTask(owner, plan, micros);
  }

  @Override
  void attempt(Metadata metadata) {
    if (plan.limit() < 0 || plan.pageSize() < 0) {
      throw new Refusal(Reason.INVALID_REQUEST, "limit and page_size cannot be negative");
    }
    TableSchema table = metadata.table(plan.table());
    Key partition = plan.keys().partition(table);
    if (partition == null || enter(table, partition, HeatSample.Kind.READ)) {
      new PageReader(this, plan, metadata).readMore();
    }
  }
}
