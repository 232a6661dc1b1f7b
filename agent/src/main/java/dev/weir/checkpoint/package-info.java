/** One exception, whose full name rules and logs already hold. */
@NullMarked
package dev.weir.checkpoint;

import org.jspecify.annotations.NullMarked;
