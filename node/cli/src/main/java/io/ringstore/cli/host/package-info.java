/** The commands that run nodes on real hosts and found a cluster from them. */
@NullMarked
package io.ringstore.cli.host;

import org.jspecify.annotations.NullMarked;
