/**
 * What is done to a request on any server: finding its client, checking it, and answering a
 * rejection.
 */
@NullMarked
package dev.weir.http;

import org.jspecify.annotations.NullMarked;
