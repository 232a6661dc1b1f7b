/** The calls of the Java API. */
@NullMarked
package dev.weir.integration.api;

import org.jspecify.annotations.NullMarked;
