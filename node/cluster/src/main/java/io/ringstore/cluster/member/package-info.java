/** What a node knows of itself and of its peers: epoch, liveness and disk generations. */
@NullMarked
package io.ringstore.cluster.member;

import org.jspecify.annotations.NullMarked;
