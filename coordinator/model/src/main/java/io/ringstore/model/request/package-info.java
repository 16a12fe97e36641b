/** Translates between the public API's typed requests and stored rows. */
@NullMarked
package io.ringstore.model.request;

import org.jspecify.annotations.NullMarked;
