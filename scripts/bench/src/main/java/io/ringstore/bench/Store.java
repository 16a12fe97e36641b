package io.ringstore.bench;

import io.ringstore.cli.load.Driver;
import io.ringstore.cli.load.Layout;
import io.ringstore.cli.load.Reply;
import java.time.Duration;
import java.util.Optional;

/** A running cluster, used at RF 3 and QUORUM. Closing it disconnects; its workspace stops it. */
interface Store extends AutoCloseable {
  /** How long the launcher took, from no data until every node saw all the others up. */
  Duration startTime();

  /** Creates the table if it is missing, and returns the store's official client for it. */
  Driver open(String keyspace, Layout layout);

  /** A driver for an open narrow table that makes one call a request, if the client does not. */
  Optional<Driver> openUnary(String keyspace);

  /** Reads one of {@link Options#SCAN_SPLITS} parts of an open narrow table, a page ahead. */
  void scan(String keyspace, int split, Reply reply);

  /** Creates a new table for conditional writes, and its keyspace if that is missing. */
  Versions versions(String keyspace, String table);

  /** Creates a new table for YCSB, and its keyspace if that is missing. */
  Records records(String keyspace, String table);

  Replicas replicas(Options options, Workspace workspace);

  Growth growth(Options options, Workspace workspace);

  @Override
  void close();
}
