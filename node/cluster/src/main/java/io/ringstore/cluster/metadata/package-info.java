/** How the metadata is founded, changed and spread. */
@NullMarked
package io.ringstore.cluster.metadata;

import org.jspecify.annotations.NullMarked;
