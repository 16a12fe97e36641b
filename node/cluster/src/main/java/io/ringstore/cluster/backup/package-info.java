/** A node's part in backups and restores. */
@NullMarked
package io.ringstore.cluster.backup;

import org.jspecify.annotations.NullMarked;
