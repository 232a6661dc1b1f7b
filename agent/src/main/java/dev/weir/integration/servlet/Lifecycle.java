package dev.weir.integration.servlet;

import org.jspecify.annotations.Nullable;

/**
 * The classes whose methods tell that a web application runs or stops. Each has a {@code
 * getServletContext}.
 */
enum Lifecycle {
  /**
   * Its background pass, every few seconds, shows a context that started before Weir did. Payara's
   * fork of it has a plain {@code start} and {@code stop}.
   */
  TOMCAT("catalina/core/StandardContext", "start(Internal)?|backgroundProcess", "stop(Internal)?"),
  JETTY("servlet/ServletHandler", "initialize", "doStop"),
  SPRING("springframework/web/servlet/DispatcherServlet", "initStrategies", "");

  private final String nameEnd;

  /** Regular expressions for method names. */
  final String running;

  final String stopping;

  Lifecycle(String nameEnd, String running, String stopping) {
    this.nameEnd = nameEnd;
    this.running = running;
    this.stopping = stopping;
  }

  static @Nullable Lifecycle of(String internalName) {
    for (Lifecycle lifecycle : values()) {
      if (internalName.endsWith(lifecycle.nameEnd)) {
        return lifecycle;
      }
    }
    return null;
  }
}
