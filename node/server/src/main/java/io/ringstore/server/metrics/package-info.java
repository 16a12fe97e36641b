/** A node's metrics, served over HTTP for Prometheus. */
@NullMarked
package io.ringstore.server.metrics;

import org.jspecify.annotations.NullMarked;
