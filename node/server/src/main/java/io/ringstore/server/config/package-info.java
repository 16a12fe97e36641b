/** A node's settings, read from a file, the environment and the command line. */
@NullMarked
package io.ringstore.server.config;

import org.jspecify.annotations.NullMarked;
