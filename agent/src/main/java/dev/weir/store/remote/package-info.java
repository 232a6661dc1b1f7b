/** What stands in front of a shared store: on-failure, remembered rejections and leases. */
@NullMarked
package dev.weir.store.remote;

import org.jspecify.annotations.NullMarked;
