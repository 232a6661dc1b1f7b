/** A rejection as its listeners hear of it, and the counting of those that only repeat one. */
@NullMarked
package dev.weir.rejections;

import org.jspecify.annotations.NullMarked;
