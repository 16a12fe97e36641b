/** What all commands share: global options, streams, errors, exit statuses and printing. */
@NullMarked
package io.ringstore.cli.shell;

import org.jspecify.annotations.NullMarked;
