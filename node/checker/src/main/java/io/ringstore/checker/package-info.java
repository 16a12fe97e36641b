/** Checks what clients were told against the promises. Only tests use it. */
@NullMarked
package io.ringstore.checker;

import org.jspecify.annotations.NullMarked;
