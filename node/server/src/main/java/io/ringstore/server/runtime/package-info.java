/** The real threads and clocks under a node, and the member that runs on them. */
@NullMarked
package io.ringstore.server.runtime;

import org.jspecify.annotations.NullMarked;
