/** Jersey and RESTEasy. */
@NullMarked
package dev.weir.integration.jaxrs;

import org.jspecify.annotations.NullMarked;
