package dev.weir.fleet;

import dev.weir.inventory.Endpoint;
import java.io.IOException;
import java.util.List;
import java.util.Map;

/** The JVMs that share an app's rules, seen as one. This JVM's figures are always fresh. */
public interface Fleet {
  /** The JVMs of the last hour, this one first. */
  Roster roster();

  /** The JVMs that are known to be running with rules, this one first. */
  default List<NodeReport> nodes() {
    return roster().running();
  }

  /** One for each name, sorted by name, with the calls of every running JVM. */
  List<Endpoint> endpoints();

  /** The latest changes, newest first. */
  List<Change> history() throws IOException;

  /** Adds to the history. A failure goes to Health, as the change itself has been made. */
  void record(Change change);

  /** By rule id, for the rules that have seen a call. */
  default Map<String, Outcomes> outcomes() {
    return roster().outcomes();
  }
}
