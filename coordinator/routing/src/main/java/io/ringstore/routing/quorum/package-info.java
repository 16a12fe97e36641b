/** Consistency levels, and one round of writing or reading at a level. */
@NullMarked
package io.ringstore.routing.quorum;

import org.jspecify.annotations.NullMarked;
