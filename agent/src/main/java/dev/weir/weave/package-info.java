/** Changing the application's classes so that they call Weir. It knows no framework. */
@NullMarked
package dev.weir.weave;

import org.jspecify.annotations.NullMarked;
