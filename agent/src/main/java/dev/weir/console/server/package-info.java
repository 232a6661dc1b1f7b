/** The console's HTTP server: connections, tokens, routing and the files of the page. */
@NullMarked
package dev.weir.console.server;

import org.jspecify.annotations.NullMarked;
