package io.ringstore.bench;

import static java.util.Objects.requireNonNull;

import com.datastax.oss.driver.api.core.ConsistencyLevel;
import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.cql.AsyncResultSet;
import com.datastax.oss.driver.api.core.cql.BoundStatement;
import com.datastax.oss.driver.api.core.cql.PreparedStatement;
import com.datastax.oss.driver.api.core.cql.Row;
import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import com.datastax.oss.driver.api.core.metadata.Node;
import java.nio.ByteBuffer;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/** Lightweight transactions at SERIAL, committed at QUORUM, with prepared statements. */
final class CassandraVersions implements Versions {
  private final CqlSession session;
  private final PreparedStatement update;
  private final PreparedStatement select;

  /** Null leaves the choice to the driver. */
  private final @Nullable Node coordinator;

  CassandraVersions(CqlSession session, String table) {
    this.session = session;
    session.execute(
        "CREATE TABLE %s (id bigint PRIMARY KEY, version bigint, value blob)".formatted(table));
    // Were the driver to repeat an update that was applied, it would be told that it was not.
    update =
        session.prepare(
            SimpleStatement.newInstance(
                    "UPDATE %s SET version = ?, value = ? WHERE id = ? IF version = ?"
                        .formatted(table))
                .setSerialConsistencyLevel(ConsistencyLevel.SERIAL)
                .setIdempotent(false));
    select =
        session.prepare(
            SimpleStatement.newInstance("SELECT version FROM %s WHERE id = ?".formatted(table))
                .setConsistencyLevel(ConsistencyLevel.SERIAL));
    coordinator = null;
  }

  private CassandraVersions(CassandraVersions other, Node coordinator) {
    this.session = other.session;
    this.update = other.update;
    this.select = other.select;
    this.coordinator = coordinator;
  }

  @Override
  public CompletionStage<Answer> advance(long key, long expected, byte[] value) {
    BoundStatement bound =
        update.bind(expected + 1, ByteBuffer.wrap(value), key, expected).setNode(coordinator);
    return session
        .executeAsync(expected == 0 ? bound.setToNull(3) : bound)
        .thenApply(result -> answer(result, expected));
  }

  @Override
  public long version(long key) {
    Row row = session.execute(select.bind(key)).one();
    return row == null ? 0 : row.getLong(0);
  }

  /** A counter column is not linearizable, and counts a retry twice. */
  @Override
  public Optional<Adder> adder() {
    return Optional.empty();
  }

  /** Every node is a replica of every row. */
  @Override
  public Versions throughOneCoordinator() {
    return new CassandraVersions(this, session.getMetadata().getNodes().values().iterator().next());
  }

  private static Answer answer(AsyncResultSet result, long expected) {
    if (result.wasApplied()) {
      return new Answer(true, expected + 1);
    }
    Row current = requireNonNull(result.one());
    boolean exists = current.getColumnDefinitions().contains("version");
    return new Answer(false, exists ? current.getLong("version") : 0);
  }
}
