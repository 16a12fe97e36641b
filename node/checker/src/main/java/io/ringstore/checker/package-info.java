/** Checks that what clients were told by a linearizable table has one order. Only tests use it. */
@NullMarked
package io.ringstore.checker;

import org.jspecify.annotations.NullMarked;
