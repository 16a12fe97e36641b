/** The node process: its lifecycle and wiring. */
@NullMarked
package io.ringstore.server;

import org.jspecify.annotations.NullMarked;
