/** A node's HTTP port: probes, metrics and the status page. */
@NullMarked
package io.ringstore.server.http;

import org.jspecify.annotations.NullMarked;
