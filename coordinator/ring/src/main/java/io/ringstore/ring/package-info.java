/** Partitioners, the token ring, token allocation and replica placement. Usable alone. */
@NullMarked
package io.ringstore.ring;

import org.jspecify.annotations.NullMarked;
