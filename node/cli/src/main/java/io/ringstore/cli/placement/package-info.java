/** Compares ways to place keys on nodes, with no cluster. */
@NullMarked
package io.ringstore.cli.placement;

import org.jspecify.annotations.NullMarked;
