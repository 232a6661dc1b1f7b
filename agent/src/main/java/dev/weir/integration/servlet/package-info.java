/** Filters and servlets, in the javax, jakarta and relocated APIs. */
@NullMarked
package dev.weir.integration.servlet;

import org.jspecify.annotations.NullMarked;
