/** JSPs. */
@NullMarked
package dev.weir.integration.jsp;

import org.jspecify.annotations.NullMarked;
