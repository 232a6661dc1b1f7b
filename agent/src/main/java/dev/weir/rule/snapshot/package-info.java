/** The rules in force, compiled so that a call finds its own quickly. */
@NullMarked
package dev.weir.rule.snapshot;

import org.jspecify.annotations.NullMarked;
