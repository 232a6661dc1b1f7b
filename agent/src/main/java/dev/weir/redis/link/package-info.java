/** One connection to one Redis: finding its host, TLS and signing in. */
@NullMarked
package dev.weir.redis.link;

import org.jspecify.annotations.NullMarked;
