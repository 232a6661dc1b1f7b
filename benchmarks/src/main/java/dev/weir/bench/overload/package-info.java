/** The app that the overload race drowns, and the peers that guard it. */
@NullMarked
package dev.weir.bench.overload;

import org.jspecify.annotations.NullMarked;
