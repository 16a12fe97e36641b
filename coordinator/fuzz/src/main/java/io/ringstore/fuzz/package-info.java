/** A seeded fuzzer for decoders, which only tests use. */
@NullMarked
package io.ringstore.fuzz;

import org.jspecify.annotations.NullMarked;
