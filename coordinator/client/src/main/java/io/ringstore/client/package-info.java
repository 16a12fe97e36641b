/** The Java client. Start at {@link io.ringstore.client.RingstoreClient}. */
@NullMarked
package io.ringstore.client;

import org.jspecify.annotations.NullMarked;
