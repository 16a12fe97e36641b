/** Table definitions, indexed for use. */
@NullMarked
package io.ringstore.model.schema;

import org.jspecify.annotations.NullMarked;
