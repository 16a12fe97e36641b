package io.ringstore.client;

import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a {@link ClientBuilder} was told. */
record Settings(
    List<String> contactPoints,
    Credentials credentials,
    @Nullable String localDatacenter,
    boolean tokenAware,
    Duration timeout,
    Duration adminTimeout,
    int maxInFlight,
    long maxInFlightBytes) {}
