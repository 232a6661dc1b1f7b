/** Text to a tree of values that know their line, and the problems found on the way. */
@NullMarked
package dev.weir.config.yaml;

import org.jspecify.annotations.NullMarked;
