/** Where the values of a call come from, and how they become keys. */
@NullMarked
package dev.weir.rule.source;

import org.jspecify.annotations.NullMarked;
