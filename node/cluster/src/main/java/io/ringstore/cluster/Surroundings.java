package io.ringstore.cluster;

import io.ringstore.cluster.member.NodeFiles;
import io.ringstore.cluster.metadata.MetadataLog;
import io.ringstore.routing.peer.Transport;
import io.ringstore.routing.time.Clock;
import io.ringstore.routing.time.Loop;
import java.util.function.Function;
import java.util.random.RandomGenerator;

/**
 * All that a node takes from the world, so that a simulation can supply it instead.
 *
 * @param control the loop for heartbeats, metadata and repair, which has links of its own so that
 *     they neither wait behind clients' data nor hold it up
 * @param random used on the control loop only
 * @param peers makes the control loop's transport
 * @param heapBytes what the budgets of requests and replies are shares of
 */
public record Surroundings(
    Clock clock,
    RandomGenerator random,
    Loop control,
    Function<Transport.Inbox, Transport> peers,
    MetadataLog log,
    NodeFiles files,
    long heapBytes) {}
