/**
 * One member of a cluster, free of any transport: the same code runs in a node and in the
 * simulation.
 */
@NullMarked
package io.ringstore.cluster;

import org.jspecify.annotations.NullMarked;
