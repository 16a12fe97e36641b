/** The data directory. */
@NullMarked
package io.ringstore.server.disk;

import org.jspecify.annotations.NullMarked;
