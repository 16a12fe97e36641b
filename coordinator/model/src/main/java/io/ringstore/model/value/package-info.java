/** Column types, and their values as bytes. */
@NullMarked
package io.ringstore.model.value;

import org.jspecify.annotations.NullMarked;
