/** Plans: how they are made, driven to their end, and reported. */
@NullMarked
package io.ringstore.cluster.topology;

import org.jspecify.annotations.NullMarked;
