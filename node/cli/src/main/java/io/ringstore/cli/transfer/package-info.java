/** The import and export commands: tables to and from CSV and JSON Lines, as streams. */
@NullMarked
package io.ringstore.cli.transfer;

import org.jspecify.annotations.NullMarked;
