/** The gRPC links between nodes, and the founding of a cluster. */
@NullMarked
package io.ringstore.server.peer;

import org.jspecify.annotations.NullMarked;
