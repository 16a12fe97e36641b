/** Nodes as background processes of this host, which outlive the command that starts them. */
@NullMarked
package io.ringstore.cli.process;

import org.jspecify.annotations.NullMarked;
