package dev.weir.rule.source;

import java.util.List;
import java.util.stream.Collectors;

/** What one {@code when} says: every one of its conditions must hold. */
public final class Conditions {
  private final List<Condition> all;

  public Conditions(List<Condition> all) {
    this.all = all;
  }

  /** A condition that cannot be tested yet at this checkpoint does not hold. */
  public boolean hold(Values call, At checkpoint) {
    for (Condition condition : all) {
      if ((checkpoint == At.ENTRY && condition.needsHandler()) || !condition.holds(call)) {
        return false;
      }
    }
    return true;
  }

  /** Much as it is written, but with no secret. */
  public String shown(Identity identity) {
    return all.stream()
        .map(each -> each.shown(identity))
        .collect(Collectors.joining(", ", "{when: {", "}}"));
  }
}
