/**
 * Who is blocked now, and unblocking them in every JVM.
 *
 * <p>A search of the store would not do: it may hold millions of keys, and the file store keeps
 * only hashes. Each JVM notes whom it refuses, and shares its notes on a {@link
 * dev.weir.blocked.Board}. A note only says where to look, and the count itself is read before
 * anyone is listed.
 */
@NullMarked
package dev.weir.blocked;

import org.jspecify.annotations.NullMarked;
