/** Tests the promises on real processes under faults. {@link io.ringstore.chaos.Chaos} runs it. */
@NullMarked
package io.ringstore.chaos;

import org.jspecify.annotations.NullMarked;
