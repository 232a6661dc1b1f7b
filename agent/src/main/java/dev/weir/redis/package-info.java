/** What Weir keeps in Redis: counts, dynamic entries, the block log and the fleet's reports. */
@NullMarked
package dev.weir.redis;

import org.jspecify.annotations.NullMarked;
