/** Counts in a file that the JVMs of one host share. */
@NullMarked
package dev.weir.store.file;

import org.jspecify.annotations.NullMarked;
