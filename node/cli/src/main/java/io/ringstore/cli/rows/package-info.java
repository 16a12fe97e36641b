/** The commands that write, read and locate rows by key. */
@NullMarked
package io.ringstore.cli.rows;

import org.jspecify.annotations.NullMarked;
