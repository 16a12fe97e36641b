package io.ringstore.routing;

import io.ringstore.model.failure.Refusal;
import io.ringstore.model.key.Key;
import io.ringstore.model.key.KeySpan;
import io.ringstore.model.schema.TableSchema;
import io.ringstore.v1.Consistency;
import io.ringstore.v1.Projection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a paged request reads. A query and a scan differ in nothing else. */
interface PagePlan {
  String table();

  /** The keys to read, as disjoint, ascending spans. May throw {@link Refusal}. */
  List<KeySpan> spans(TableSchema table);

  /** Null unless it reads just one. */
  @Nullable Key partition(TableSchema table);

  boolean reverse();

  /** The most rows over all pages; 0 is no limit. */
  long limit();

  int pageSize();

  String pageToken();

  Consistency consistency();

  Projection projection();
}
