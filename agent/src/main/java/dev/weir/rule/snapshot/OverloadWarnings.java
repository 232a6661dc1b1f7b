package dev.weir.rule.snapshot;

import dev.weir.rule.Mode;
import dev.weir.rule.OverloadSettings;
import dev.weir.rule.pattern.TargetPattern;
import java.util.ArrayList;
import java.util.List;

/** What is doubtful in the settings of overload protection, while it is on. */
final class OverloadWarnings {
  private final List<String> warnings = new ArrayList<>();

  private OverloadWarnings() {}

  static List<String> of(Snapshot rules) {
    OverloadWarnings found = new OverloadWarnings();
    if (rules.overload.mode != Mode.OFF) {
      found.review(rules);
    }
    return found.warnings;
  }

  private void review(Snapshot rules) {
    OverloadRules overload = rules.overload;
    OverloadSettings settings = overload.settings;
    if (rules.rule(OverloadRules.ID).isPresent()) {
      warnings.add(
          "rule overload: overload protection has that name too, so the calls that it turns away"
              + " count as this rule's in the console, the metrics and the block log; give the rule"
              + " another id");
    }
    if (overload.rule.response.showsLimit()) {
      warnings.add(
          "overload: response.body has {{limit}}, but overload has no rate to tell of; give"
              + " overload a response.body of its own");
    }
    covered("critical", settings.critical.uris, "exempt.uris", rules.exemptUris);
    covered("low", settings.low.uris, "exempt.uris", rules.exemptUris);
    covered("low", settings.low.uris, "critical", overload.critical.uris);
    covered("low", settings.low.names, "critical", overload.critical.names);
  }

  private void covered(
      String list, List<? extends TargetPattern> items, String winner, RouteIndex ofWinner) {
    for (TargetPattern item : items) {
      List<Route> wider = Reach.covering(item, ofWinner);
      if (!wider.isEmpty()) {
        warnings.add(
            "overload: "
                + item
                + " in "
                + list
                + " does nothing, as "
                + winner
                + " has "
                + wider.get(0).pattern
                + "; narrow that, or remove the item");
      }
    }
  }
}
