/** The entries that operators set at run time: reading, keeping and changing them. */
@NullMarked
package dev.weir.config.dynamic;

import org.jspecify.annotations.NullMarked;
