/** Adding nodes to a running cluster: checking the host, and waiting until they are normal. */
@NullMarked
package io.ringstore.cli.join;

import org.jspecify.annotations.NullMarked;
