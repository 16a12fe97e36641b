/** The gRPC plumbing that the client and the node share. Not for applications. */
@NullMarked
package io.ringstore.client.wire;

import org.jspecify.annotations.NullMarked;
