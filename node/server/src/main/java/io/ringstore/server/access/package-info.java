/** Who is calling, what they may do, and the record of what they did. */
@NullMarked
package io.ringstore.server.access;

import org.jspecify.annotations.NullMarked;
