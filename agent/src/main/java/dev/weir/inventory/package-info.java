/** The application's endpoints, and the calls that each has served. */
@NullMarked
package dev.weir.inventory;

import org.jspecify.annotations.NullMarked;
