/** What a node counts about itself, and the metrics that Prometheus reads. */
@NullMarked
package io.ringstore.server.metrics;

import org.jspecify.annotations.NullMarked;
