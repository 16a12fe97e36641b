package io.ringstore.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.cql.AsyncResultSet;
import com.datastax.oss.driver.api.core.cql.BoundStatement;
import com.datastax.oss.driver.api.core.cql.BoundStatementBuilder;
import com.datastax.oss.driver.api.core.cql.PreparedStatement;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.concurrent.CompletionStage;
import java.util.stream.IntStream;

/**
 * YCSB's table through the official driver, with the statements of YCSB's own binding, prepared.
 */
final class CassandraRecords implements Records {
  private final CqlSession session;
  private final Map<Set<String>, PreparedStatement> writes = new HashMap<>();
  private final PreparedStatement select;
  private final PreparedStatement range;

  CassandraRecords(CqlSession session, String table) {
    this.session = session;
    session.execute(
        "CREATE TABLE %s (y_id text PRIMARY KEY, %s blob)"
            .formatted(table, String.join(" blob, ", FIELDS)));
    String columns = "y_id, " + String.join(", ", FIELDS);
    writes.put(
        Set.copyOf(FIELDS),
        session.prepare(
            "INSERT INTO %s (%s) VALUES (?%s)"
                .formatted(table, columns, ", ?".repeat(FIELDS.size()))));
    for (String field : FIELDS) {
      writes.put(
          Set.of(field),
          session.prepare("UPDATE %s SET %s = ? WHERE y_id = ?".formatted(table, field)));
    }
    select = session.prepare("SELECT %s FROM %s WHERE y_id = ?".formatted(columns, table));
    range =
        session.prepare(
            "SELECT %s FROM %s WHERE token(y_id) >= token(?) LIMIT ?".formatted(columns, table));
  }

  @Override
  public CompletionStage<?> write(String key, SortedMap<String, byte[]> fields) {
    BoundStatementBuilder statement =
        requireNonNull(writes.get(fields.keySet())).boundStatementBuilder().setString("y_id", key);
    for (Map.Entry<String, byte[]> field : fields.entrySet()) {
      statement = statement.setBytesUnsafe(field.getKey(), ByteBuffer.wrap(field.getValue()));
    }
    return session.executeAsync(statement.build());
  }

  @Override
  public CompletionStage<List<Records.Entry>> read(String key) {
    return session.executeAsync(select.bind(key)).thenApply(CassandraRecords::entries);
  }

  /** A page has room for the longest scan. */
  @Override
  public CompletionStage<List<Records.Entry>> scan(String key, int count) {
    BoundStatement statement = range.bind(key, count).setRoutingKey(UTF_8.encode(key));
    return session.executeAsync(statement).thenApply(CassandraRecords::entries);
  }

  private static List<Records.Entry> entries(AsyncResultSet page) {
    List<Records.Entry> entries = new ArrayList<>();
    page.currentPage()
        .forEach(
            row ->
                entries.add(
                    new Records.Entry(
                        requireNonNull(row.getString(0)),
                        IntStream.rangeClosed(1, FIELDS.size())
                            .mapToObj(
                                i ->
                                    requireNonNullElse(
                                        row.getBytesUnsafe(i), ByteBuffer.allocate(0)))
                            .toList())));
    return entries;
  }
}
