/** The routing of calls to a single Redis, a Sentinel or a Cluster. */
@NullMarked
package dev.weir.redis.client;

import org.jspecify.annotations.NullMarked;
