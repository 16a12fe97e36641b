/** The public gRPC services. */
@NullMarked
package io.ringstore.server.api;

import org.jspecify.annotations.NullMarked;
