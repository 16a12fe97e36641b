/** The load generator, and the {@code load} command that points it at a cluster. */
@NullMarked
package io.ringstore.cli.load;

import org.jspecify.annotations.NullMarked;
