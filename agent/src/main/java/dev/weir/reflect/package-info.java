/** Reflection on the application's classes, which Weir knows by name only. */
@NullMarked
package dev.weir.reflect;

import org.jspecify.annotations.NullMarked;
