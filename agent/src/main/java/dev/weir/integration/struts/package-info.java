/** Struts 2. */
@NullMarked
package dev.weir.integration.struts;

import org.jspecify.annotations.NullMarked;
