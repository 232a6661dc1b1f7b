/** The block log: recording rejections in files or a table, and searching them. */
@NullMarked
package dev.weir.blocklog;

import org.jspecify.annotations.NullMarked;
