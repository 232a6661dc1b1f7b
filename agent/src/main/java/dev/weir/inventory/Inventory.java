package dev.weir.inventory;

import java.util.List;

/** The endpoints of the applications in this JVM, whether or not they have been called. */
@FunctionalInterface
public interface Inventory {
  /** One for each name, sorted by name, as the rules now in force name them. */
  List<Endpoint> endpoints();
}
