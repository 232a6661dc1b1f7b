package dev.weir.inventory;

import java.util.Collections;
import java.util.List;
import java.util.Set;

/** The applications of one kind of server, as far as the endpoint list needs them. */
public interface EndpointSource {
  /** Reads the applications that are new or have changed, on one thread, once a second. */
  default void scan(long now) {}

  /** The endpoints as they were last read. Any thread may ask. */
  List<DeclaredEndpoint> declared();

  /** Whether all endpoints are known, so that a name that matches none is a mistake. */
  default boolean complete() {
    return true;
  }

  /** The paths under which its applications are served. The root's is empty. */
  default Set<String> contextPaths() {
    return Collections.singleton("");
  }
}
