/** Overload protection. It knows only a clock, endpoints and callers. */
@NullMarked
package dev.weir.overload;

import org.jspecify.annotations.NullMarked;
