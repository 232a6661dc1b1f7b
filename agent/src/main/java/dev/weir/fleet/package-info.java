/** The JVMs of an app, with their state, their last hour and the history of changes. */
@NullMarked
package dev.weir.fleet;

import org.jspecify.annotations.NullMarked;
