/** The keys under which rows are stored, and spans of them. */
@NullMarked
package io.ringstore.model.key;

import org.jspecify.annotations.NullMarked;
