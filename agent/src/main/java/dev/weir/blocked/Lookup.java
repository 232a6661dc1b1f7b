package dev.weir.blocked;

import dev.weir.rule.Rule;
import dev.weir.store.StoreException;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Reads the counts for one search, within a limit on reads and a deadline. */
final class Lookup {
  private static final int MOST_READS = 1_000;
  private static final long PATIENCE_NANOS = TimeUnit.SECONDS.toNanos(2);

  private final Checker checker;
  private final String node;
  private final Findings findings;
  private final Set<String> read = new HashSet<>();
  private final long deadline = System.nanoTime() + PATIENCE_NANOS;
  private boolean storeDown;

  Lookup(Checker checker, String node, Findings findings, boolean storeDown) {
    this.checker = checker;
    this.node = node;
    this.findings = findings;
    this.storeDown = storeDown;
  }

  /** Lists the key if it is refused now. False once there is no room or time for more. */
  boolean check(BlockedKey note) {
    Rule rule = checker.enforced.get(note.rule);
    if (findings.isFull() || read.size() >= MOST_READS || System.nanoTime() - deadline > 0) {
      return false;
    }
    if (note.by.equals(Checker.JAVA_API)) {
      findings.cannotSee(
          "The app's own code refuses calls through the Java API. Those are not listed.");
    } else if (!note.node.isEmpty()) {
      findings.add(note);
    } else if (rule != null && read.add(note.id())) {
      findings.add(
          Checker.inMemory(rule, note) ? checker.here(rule, note, node) : inStore(rule, note));
    }
    return true;
  }

  private @Nullable BlockedKey inStore(Rule rule, BlockedKey note) {
    if (!storeDown) {
      try {
        return checker.inStore(rule, note);
      } catch (StoreException e) {
        storeDown = true;
        findings.cannotSee(BlockedNow.STORE_DOWN);
      }
    }
    return checker.countsHereOnFailure(rule) ? checker.here(rule, note, node) : null;
  }
}
