/** Clocks and event loops: the seams through which protocol code meets time. */
@NullMarked
package io.ringstore.routing.time;

import org.jspecify.annotations.NullMarked;
