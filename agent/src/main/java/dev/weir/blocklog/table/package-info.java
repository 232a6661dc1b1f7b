/** The block log in a database table. */
@NullMarked
package dev.weir.blocklog.table;

import org.jspecify.annotations.NullMarked;
