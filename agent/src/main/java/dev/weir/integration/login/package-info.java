/** The BASIC and form logins of Tomcat, Jetty and Undertow, which come before any filter. */
@NullMarked
package dev.weir.integration.login;

import org.jspecify.annotations.NullMarked;
