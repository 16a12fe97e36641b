package io.ringstore.routing;

import io.ringstore.model.failure.Refusal;
import io.ringstore.model.key.Key;
import io.ringstore.model.key.KeySpan;
import io.ringstore.model.schema.TableSchema;
import io.ringstore.v1.Consistency;
import io.ringstore.v1.Projection;
import io.ringstore.v1.QueryRequest;
import io.ringstore.v1.ScanRequest;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a paged request reads. A query and a scan differ in nothing else.
 *
 * @param limit the most rows over all pages; 0 is no limit
 */
record PagePlan(
    String table,
    Keys keys,
    boolean reverse,
    long limit,
    int pageSize,
    String pageToken,
    Consistency consistency,
    Projection projection) {

  /** The keys that a request names. Both methods may throw {@link Refusal}. */
  interface Keys {
    /** Disjoint and ascending. */
    List<KeySpan> spans(TableSchema table);

    /** Null unless it reads just one. */
    @Nullable Key partition(TableSchema table);
  }

  static PagePlan of(QueryRequest query) {
    return new PagePlan(
        query.getTable(),
        new QueryKeys(query),
        query.getReverse(),
        query.getLimit(),
        query.getPageSize(),
        query.getPageToken(),
        query.getConsistency(),
        query.getProjection());
  }

  static PagePlan of(ScanRequest scan) {
    return new PagePlan(
        scan.getTable(),
        new ScanKeys(scan),
        /* reverse= */ false,
        scan.getLimit(),
        scan.getPageSize(),
        scan.getPageToken(),
        scan.getConsistency(),
        scan.getProjection());
  }
}
