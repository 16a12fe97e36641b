/** What the replicas of a linearizable table keep to agree on the order of its writes. */
@NullMarked
package io.ringstore.model.paxos;

import org.jspecify.annotations.NullMarked;
