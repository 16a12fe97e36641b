/** The entry point of the {@code ringstore} command, and the list of its subcommands. */
@NullMarked
package io.ringstore.cli;

import org.jspecify.annotations.NullMarked;
