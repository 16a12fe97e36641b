/** Orders the requests for each partition of a linearizable table, in rounds of Paxos. */
@NullMarked
package io.ringstore.routing.paxos;

import org.jspecify.annotations.NullMarked;
