/** Measures a lookup on the ring with JMH. */
@NullMarked
package io.ringstore.bench.ring;

import org.jspecify.annotations.NullMarked;
