/** The sections of a rules file that are not rules. */
@NullMarked
package dev.weir.rule.settings;

import org.jspecify.annotations.NullMarked;
