package io.ringstore.bench;

import static java.util.Objects.requireNonNull;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.cql.AsyncResultSet;
import com.datastax.oss.driver.api.core.cql.BoundStatement;
import com.datastax.oss.driver.api.core.cql.PreparedStatement;
import io.ringstore.cli.load.Driver;
import io.ringstore.cli.load.Layout;
import io.ringstore.cli.load.Reply;
import java.nio.ByteBuffer;
import java.util.concurrent.CompletionStage;

/** Drives one Cassandra table through the official driver, with prepared statements. */
final class CassandraDriver implements Driver {
  private final CqlSession session;
  private final Layout layout;
  private final PreparedStatement insert;
  private final PreparedStatement delete;
  private final PreparedStatement select;

  /** A slice of a wide table, or a token range of a narrow one. */
  private final PreparedStatement range;

  CassandraDriver(CqlSession session, String table, Layout layout) {
    this.session = session;
    this.layout = layout;
    boolean wide = layout == Layout.WIDE;
    String row = table + (wide ? " WHERE part = ? AND id = ?" : " WHERE id = ?");
    String cells = wide ? " (part, id, value) VALUES (?, ?, ?)" : " (id, value) VALUES (?, ?)";
    String bounds = wide ? "part = ? AND id >= ? AND id <= ?" : "token(id) > ? AND token(id) <= ?";
    insert = session.prepare("INSERT INTO " + table + cells);
    delete = session.prepare("DELETE FROM " + row);
    select = session.prepare("SELECT value FROM " + row);
    range = session.prepare("SELECT id, value FROM " + table + " WHERE " + bounds);
  }

  @Override
  public void write(long key, byte[] value, Reply reply) {
    ByteBuffer blob = ByteBuffer.wrap(value);
    BoundStatement statement =
        layout == Layout.WIDE
            ? insert.bind(layout.partitionOf(key), key, blob)
            : insert.bind(key, blob);
    reply.after(session.executeAsync(statement), acknowledged -> reply.done());
  }

  @Override
  public void delete(long key, Reply reply) {
    reply.after(session.executeAsync(bind(delete, key)), acknowledged -> reply.done());
  }

  @Override
  public void read(long key, Reply reply) {
    reply.after(
        session.executeAsync(bind(select, key)),
        rows -> {
          rows.currentPage().forEach(row -> reply.row(key, requireNonNull(row.getBytesUnsafe(0))));
          reply.done();
        });
  }

  @Override
  public void slice(long first, int count, Reply reply) {
    readPages(
        session.executeAsync(range.bind(layout.partitionOf(first), first, first + count - 1)),
        reply);
  }

  void scan(int split, Reply reply) {
    long width = Long.divideUnsigned(-1, Options.SCAN_SPLITS);
    long start = Long.MIN_VALUE + split * width;
    long end = split == Options.SCAN_SPLITS - 1 ? Long.MAX_VALUE : start + width;
    readPages(session.executeAsync(range.bind(start, end)), reply);
  }

  private BoundStatement bind(PreparedStatement statement, long key) {
    return layout == Layout.WIDE
        ? statement.bind(layout.partitionOf(key), key)
        : statement.bind(key);
  }

  private static void readPages(CompletionStage<AsyncResultSet> coming, Reply reply) {
    reply.after(
        coming,
        page -> {
          CompletionStage<AsyncResultSet> next = page.hasMorePages() ? page.fetchNextPage() : null;
          page.currentPage()
              .forEach(row -> reply.row(row.getLong(0), requireNonNull(row.getBytesUnsafe(1))));
          if (next == null) {
            reply.done();
          } else {
            readPages(next, reply);
          }
        });
  }
}
