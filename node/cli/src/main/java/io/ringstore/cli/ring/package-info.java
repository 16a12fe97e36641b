/** The commands that show the ring: its nodes, its ranges and the tokens of keys. */
@NullMarked
package io.ringstore.cli.ring;

import org.jspecify.annotations.NullMarked;
