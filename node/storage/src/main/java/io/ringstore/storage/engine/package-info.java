/** The ordered key-value engine under a store: its contract, and RocksDB. */
@NullMarked
package io.ringstore.storage.engine;

import org.jspecify.annotations.NullMarked;
