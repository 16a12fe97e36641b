/** A replicated log of opaque commands: Apache Ratis, over the node's own gRPC port. */
@NullMarked
package io.ringstore.server.raft;

import org.jspecify.annotations.NullMarked;
