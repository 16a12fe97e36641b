/** Where requests and bytes lie on the ring: sampled by each node, and gathered on demand. */
@NullMarked
package io.ringstore.cluster.load;

import org.jspecify.annotations.NullMarked;
