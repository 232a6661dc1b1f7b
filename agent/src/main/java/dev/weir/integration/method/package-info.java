/** The methods that a rule or an annotation names. */
@NullMarked
package dev.weir.integration.method;

import org.jspecify.annotations.NullMarked;
