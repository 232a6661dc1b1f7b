/** How a call waits, on its own thread or with none: for a store, for its turn, or for a permit. */
@NullMarked
package dev.weir.waiting;

import org.jspecify.annotations.NullMarked;
