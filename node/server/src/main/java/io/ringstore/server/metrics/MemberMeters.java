package io.ringstore.server.metrics;

import io.micrometer.core.instrument.MultiGauge;
import io.micrometer.core.instrument.Tags;
import io.ringstore.storage.engine.Measure;
import java.time.Duration;
import java.util.List;

/** Names the meters that a node has once it is in a cluster. Thread-safe. */
final class MemberMeters {
  private final MeterSet<Reading> meters = new MeterSet<>();
  private final MultiGauge purgeHeld =
      MultiGauge.builder("ringstore.purge.held")
          .description("1 if the absence of that node keeps tombstones from being purged here.")
          .register(meters.registry);

  MemberMeters(Duration purgeDelay) {
    addStore();
    addEngine();
    addHealing(purgeDelay);
    addMembership();
    addPlans();
  }

  synchronized String render(Reading reading) {
    List<String> holders = reading.healing().getPurgeHeldByList();
    purgeHeld.register(
        reading.peers().stream()
            .map(peer -> MultiGauge.Row.of(Tags.of("node", peer), holders.contains(peer) ? 1 : 0))
            .toList(),
        /* overwrite= */ true);
    return meters.render(reading);
  }

  private void addStore() {
    meters.gauge("ringstore.rows", "Live rows.", r -> r.load().getRows());
    meters.gauge(
        "ringstore.tombstones",
        "Deletions that are not yet purged.",
        r -> r.load().getTombstones());
    meters.gauge(
        "ringstore.notes",
        "Ballots and request ids that are not yet purged.",
        r -> r.load().getNotes());
    meters.gauge(
        "ringstore.stored.bytes", "Rows and keys, before compression.", r -> r.load().getBytes());
    meters.flag(
        "ringstore.store.failed",
        "1 if the node takes no writes after a disk error.",
        r -> r.load().getStoreFailed());
    meters.flag(
        "ringstore.disk.full",
        "1 if the node takes no writes for want of disk space.",
        r -> r.load().getDiskFull());
    meters.gauge(
        "ringstore.in.flight.bytes",
        "The memory that unfinished requests are taken to hold.",
        r -> r.node().bytesInFlight());
  }

  private void addEngine() {
    gauge("rocksdb.file.bytes", "The size of the table files.", Measure.FILE_BYTES);
    gauge("rocksdb.files", "Table files.", Measure.FILES);
    gauge("rocksdb.level0.files", "Table files in level 0.", Measure.LEVEL0_FILES);
    gauge(
        "rocksdb.compaction.debt.bytes",
        "What compactions have yet to rewrite.",
        Measure.COMPACTION_DEBT_BYTES);
    gauge("rocksdb.memtable.bytes", "Memory in memtables.", Measure.MEMTABLE_BYTES);
    gauge("rocksdb.block.cache.bytes", "Memory in the block cache.", Measure.BLOCK_CACHE_BYTES);
    counter(
        "rocksdb.stall.seconds",
        "Time for which flushes and compactions held commits back.",
        Measure.STALL_MICROS,
        1e6);
    counter("rocksdb.commits", "Synced batches of writes.", Measure.COMMITS, 1);
    counter("rocksdb.commit.seconds", "Time in commits, with syncs.", Measure.COMMIT_NANOS, 1e9);
    counter("row.cache.hits", "Lookups that the row cache answered.", Measure.ROW_CACHE_HITS, 1);
    counter("row.cache.misses", "Lookups that went to RocksDB.", Measure.ROW_CACHE_MISSES, 1);
  }

  private void addHealing(Duration purgeDelay) {
    meters.gauge(
        "ringstore.agreement.age.seconds",
        "The longest time since this node and a fellow replica last agreed.",
        r -> r.healing().getAgreedMillisAgo() / 1e3);
    meters.gauge(
        "ringstore.pending.hints",
        "Rows that other replicas are known to have missed.",
        r -> r.healing().getPendingHints());
    meters.gauge(
        "ringstore.rebuilding.ranges",
        "Damaged ranges that are not served until they are rebuilt.",
        r -> r.healing().getRebuildingRanges());
    meters.counter(
        "ringstore.rows.repaired",
        "Rows and range deletes that this node's repairs have copied.",
        r -> r.healing().getRowsRepaired());
    meters.gauge(
        "ringstore.purge.lag.seconds",
        "How long the oldest tombstone has been older than purge_delay.",
        r -> r.purgeLagSeconds(purgeDelay));
  }

  private void addMembership() {
    meters.gauge(
        "ringstore.epoch",
        "The version of the members and schema that this node has.",
        r -> r.metadata().epoch());
    meters.gauge("ringstore.peers", "Other members.", r -> r.peers().size());
    meters.gauge("ringstore.peers.up", "Other members that answer this node.", Reading::peersUp);
    meters.gauge("ringstore.voters", "Members that vote on the metadata.", r -> r.voters().size());
    meters.gauge("ringstore.voters.up", "Voters that answer this node.", Reading::votersUp);
    meters.gauge(
        "ringstore.clock.offset.seconds",
        "How far this node's clock is ahead of the cluster's median.",
        r -> r.node().clock().offsetMicros() / 1e6);
    meters.flag(
        "ringstore.clock.trusted",
        "1 if this node's clock is good enough to stamp writes.",
        r -> r.node().clock().trustedNow() != 0);
  }

  private void addPlans() {
    meters.flag(
        "ringstore.plan.running",
        "1 while a change of the ring is under way.",
        r -> r.metadata().state().hasPlan());
    meters.flag(
        "ringstore.plan.blocked",
        "1 if this node cannot go on with its part in the plan.",
        r -> !r.inPlan().getWaitingFor().isEmpty());
    meters.gauge(
        "ringstore.stream.pending.ranges",
        "Ranges that this node has yet to copy in the plan.",
        r -> r.inPlan().getRanges() - r.inPlan().getRangesCopied());
    meters.counter(
        "ringstore.stream.bytes",
        "Bytes that this node has exchanged in the plan.",
        r -> r.inPlan().getBytes());
  }

  private void gauge(String name, String help, Measure measure) {
    meters.gauge("ringstore." + name, help, r -> r.measure(measure));
  }

  private void counter(String name, String help, Measure measure, double perUnit) {
    meters.counter("ringstore." + name, help, r -> r.measure(measure) / perUnit);
  }
}
