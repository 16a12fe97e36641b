/** Why requests fail, and the limits that they must keep. */
@NullMarked
package io.ringstore.model.failure;

import org.jspecify.annotations.NullMarked;
