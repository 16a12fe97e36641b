/** Takes and restores backups. */
@NullMarked
package io.ringstore.cli.backup;

import org.jspecify.annotations.NullMarked;
