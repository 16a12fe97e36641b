/** Measures Ringstore and Apache Cassandra in turn, with one load generator. */
@NullMarked
package io.ringstore.bench;

import org.jspecify.annotations.NullMarked;
