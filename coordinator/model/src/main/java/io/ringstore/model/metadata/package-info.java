/** The cluster's members, ring and schema as one immutable value. */
@NullMarked
package io.ringstore.model.metadata;

import org.jspecify.annotations.NullMarked;
