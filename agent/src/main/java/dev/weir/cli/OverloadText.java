package dev.weir.cli;

import dev.weir.rule.Mode;
import dev.weir.rule.OverloadSettings;
import dev.weir.rule.settings.CallList;
import dev.weir.rule.snapshot.OverloadRules;
import dev.weir.rule.snapshot.Snapshot;
import dev.weir.rule.snapshot.Stage;
import dev.weir.rule.snapshot.TrialRequest;
import java.util.ArrayList;
import java.util.List;

/** Overload protection in words, with its defaults filled in and nothing that may be a secret. */
final class OverloadText {
  private OverloadText() {}

  /** One {@code field: value} a line. */
  static List<String> fields(Snapshot rules) {
    OverloadSettings settings = rules.overload.settings;
    List<String> lines = new ArrayList<>();
    lines.add("by: " + RuleText.list(settings.by));
    settings.critical.shown(rules.identity()).forEach(item -> lines.add("critical: " + item));
    settings.low.shown(rules.identity()).forEach(item -> lines.add("low: " + item));
    lines.add("max-wait: " + settings.maxWaitText());
    RuleText.addRefusal(rules.overload.rule, lines);
    lines.add("mode: " + settings.mode);
    return lines;
  }

  /** The request's priority, and what was not tried that could change it. */
  static List<String> priority(Snapshot rules, TrialRequest request, boolean named) {
    OverloadRules overload = rules.overload;
    int priority = overload.priorityOf(request, Stage.HANDLER);
    List<String> lines = new ArrayList<>();
    String shadow = overload.mode == Mode.SHADOW ? ", in shadow (never held back)" : "";
    lines.add("Priority in an overload: " + word(priority) + shadow + ".");
    if (priority != OverloadRules.CRITICAL) {
      addUntried("critical", overload.settings.critical, named, lines);
    }
    if (priority == OverloadRules.ORDINARY) {
      addUntried("low", overload.settings.low, named, lines);
    }
    return lines;
  }

  private static void addUntried(String word, CallList list, boolean named, List<String> lines) {
    if (!list.conditions.isEmpty()) {
      lines.add("  It is " + word + " for a caller who meets a condition of that list.");
    }
    if (!named && !list.names.isEmpty()) {
      lines.add("  The names in " + word + " were not tried: add --name module.Class.method.");
    }
  }

  private static String word(int priority) {
    if (priority == OverloadRules.CRITICAL) {
      return "critical (served first)";
    }
    return priority == OverloadRules.LOW ? "low (turned away first)" : "ordinary";
  }
}
