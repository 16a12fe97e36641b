/** The replica's side of reads and writes. */
@NullMarked
package io.ringstore.cluster.replica;

import org.jspecify.annotations.NullMarked;
