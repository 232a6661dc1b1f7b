/** What a rule covers: patterns over paths, endpoint names and methods. */
@NullMarked
package dev.weir.rule.pattern;

import org.jspecify.annotations.NullMarked;
