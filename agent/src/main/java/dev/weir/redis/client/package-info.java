/**
 * The connections to a single Redis, a Sentinel or a Cluster, and the routing of calls over them.
 */
@NullMarked
package dev.weir.redis.client;

import org.jspecify.annotations.NullMarked;
