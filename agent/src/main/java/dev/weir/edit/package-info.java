/** Works out what an edit in the console would do, and the dynamic entry that does it. */
@NullMarked
package dev.weir.edit;

import org.jspecify.annotations.NullMarked;
