/** Commands that change which nodes hold which data, and that follow the plan which does it. */
@NullMarked
package io.ringstore.cli.topology;

import org.jspecify.annotations.NullMarked;
