/** Addresses and networks, read from text alone. */
@NullMarked
package dev.weir.net;

import org.jspecify.annotations.NullMarked;
