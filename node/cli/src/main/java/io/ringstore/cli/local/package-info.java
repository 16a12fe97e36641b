/** A cluster of node processes on this machine, kept in one directory. */
@NullMarked
package io.ringstore.cli.local;

import org.jspecify.annotations.NullMarked;
