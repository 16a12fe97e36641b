/** Requests to other nodes, and what a node knows about them. */
@NullMarked
package io.ringstore.routing.peer;

import org.jspecify.annotations.NullMarked;
