/** Spring MVC. */
@NullMarked
package dev.weir.integration.spring;

import org.jspecify.annotations.NullMarked;
