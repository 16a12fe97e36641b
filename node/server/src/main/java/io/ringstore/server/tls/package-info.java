/** Certificates, keys and token files: making them, checking them, and following their changes. */
@NullMarked
package io.ringstore.server.tls;

import org.jspecify.annotations.NullMarked;
