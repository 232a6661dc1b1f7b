/** Counts in this JVM's heap. */
@NullMarked
package dev.weir.store.memory;

import org.jspecify.annotations.NullMarked;
