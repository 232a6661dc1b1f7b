/** Checking a request on any server: its client, its keys, its rejection and its end. */
@NullMarked
package dev.weir.http;

import org.jspecify.annotations.NullMarked;
