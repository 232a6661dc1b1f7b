/**
 * What Weir keeps in Redis: counts, dynamic entries, the block log and the reports of the fleet.
 */
@NullMarked
package dev.weir.redis;

import org.jspecify.annotations.NullMarked;
