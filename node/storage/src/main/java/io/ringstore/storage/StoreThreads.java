package io.ringstore.storage;

import java.util.List;
import java.util.concurrent.Executor;

/**
 * Where a store does the work that waits for the disk.
 *
 * @param writers one single thread for each share of the tokens
 * @param readers for reads that requests are waiting on
 * @param background for repair, sweeps and checks; needs several threads, as a sweep can be long
 */
public record StoreThreads(List<Executor> writers, Executor readers, Executor background) {}
