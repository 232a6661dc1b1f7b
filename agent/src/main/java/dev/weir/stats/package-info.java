/**
 * What this JVM has decided since start, by rule and by key, and the warnings that follow from it.
 */
@NullMarked
package dev.weir.stats;

import org.jspecify.annotations.NullMarked;
