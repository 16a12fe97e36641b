package io.ringstore.client;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a {@link ClientBuilder} was told. */
record Settings(
    List<String> contactPoints,
    Credentials credentials,
    @Nullable String localDatacenter,
    boolean tokenAware,
    @Nullable String affinityKey,
    Map<String, Integer> affinityWeights,
    Duration timeout,
    Duration adminTimeout,
    int maxInFlight,
    long maxInFlightBytes) {}
