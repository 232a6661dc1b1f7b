package dev.weir.engine;

import dev.weir.rule.Rule;
import dev.weir.rule.settings.Exempt;
import dev.weir.rule.snapshot.Matches;
import dev.weir.rule.snapshot.Snapshot;
import dev.weir.rule.snapshot.Stage;
import dev.weir.rule.source.At;

/**
 * Tells which calls {@code exempt} spares, and counts them for the rules that they have matched.
 */
final class Exemptions {
  private final Tally tally;

  Exemptions(Tally tally) {
    this.tally = tally;
  }

  /** Whether a match from index {@code first} on holds even for a call that is exempt. */
  static boolean leaveARule(Matches matches, int first) {
    for (int i = first; i < matches.size(); i++) {
      if (!matches.get(i).rule.exemptible) {
        return true;
      }
    }
    return false;
  }

  boolean cover(Call call, int firstMatch, Stage stage, Snapshot rules) {
    Exempt exempt = rules.config.exempt;
    if (exempt.isEmpty()) {
      return false;
    }
    // Not tallied, as an exempt path's health checks may be all that a quiet app gets.
    if (rules.exemptsPath(call, call.matches)) {
      return true;
    }
    boolean covered = exempt.coversCaller(call, stage == Stage.ENTRY ? At.ENTRY : At.HANDLER);
    for (int i = firstMatch; covered && i < call.matches.size(); i++) {
      Rule rule = call.matches.get(i).rule;
      if (rule.exemptible) {
        tally.of(rule).exempt.increment();
      }
    }
    return covered;
  }
}
