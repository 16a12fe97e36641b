/** One replica's rows, digests and purge marks, over an ordered key-value engine. */
@NullMarked
package io.ringstore.storage;

import org.jspecify.annotations.NullMarked;
