/** Takes clients' requests and turns them into rounds among the replicas. */
@NullMarked
package io.ringstore.routing;

import org.jspecify.annotations.NullMarked;
