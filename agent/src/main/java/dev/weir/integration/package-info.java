/** The ways in which calls reach Weir. Each framework has one folder here. */
@NullMarked
package dev.weir.integration;

import org.jspecify.annotations.NullMarked;
