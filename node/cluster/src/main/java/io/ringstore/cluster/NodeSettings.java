package io.ringstore.cluster;

import java.time.Duration;

/**
 * The settings that protocol code reads.
 *
 * @param purgeDelay the least age at which a tombstone is purged
 * @param repairInterval the pause between rounds of background repair
 * @param maxHints 0 turns hints off
 */
public record NodeSettings(
    Duration requestTimeout, Duration purgeDelay, Duration repairInterval, int maxHints) {}
