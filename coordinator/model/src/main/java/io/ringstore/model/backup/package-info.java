/** The rows of a backup, and the checks that they pass on their way back into a store. */
@NullMarked
package io.ringstore.model.backup;

import org.jspecify.annotations.NullMarked;
