/** The commands that create, change and list keyspaces and tables. */
@NullMarked
package io.ringstore.cli.schema;

import org.jspecify.annotations.NullMarked;
