/** The commands that compare replicas and bring them into agreement. */
@NullMarked
package io.ringstore.cli.repair;

import org.jspecify.annotations.NullMarked;
