/** Rows, their encoding and their one merge. */
@NullMarked
package io.ringstore.model.row;

import org.jspecify.annotations.NullMarked;
