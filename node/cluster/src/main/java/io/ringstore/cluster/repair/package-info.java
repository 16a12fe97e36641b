/** How replicas converge on their own: hints, digest comparison, rebuilding and purging. */
@NullMarked
package io.ringstore.cluster.repair;

import org.jspecify.annotations.NullMarked;
