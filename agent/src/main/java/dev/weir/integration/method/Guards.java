package dev.weir.integration.method;

import dev.weir.rule.Rule;
import dev.weir.rule.snapshot.Snapshot;
import java.util.ArrayList;
import java.util.List;

/** The rules of one snapshot that apply to one method. */
final class Guards {
  final Snapshot snapshot;
  final List<Guard> list = new ArrayList<>();
  final boolean readArguments;

  Guards(MethodSite site, Snapshot snapshot, MethodWarnings warnings) {
    this.snapshot = snapshot;
    for (Rule rule : snapshot.methodRules()) {
      MethodName name = site.nameUnder(rule);
      if (name != null) {
        Guard guard = new Guard(rule.on(name.route(snapshot.names())), site, warnings);
        if (guard.returnFits()) {
          list.add(guard);
          warnings.checkReturns(rule, site);
        }
      }
    }
    this.readArguments = list.stream().anyMatch(Guard::readsArguments);
  }

  Guard of(Rule rule) {
    for (Guard guard : list) {
      if (guard.ruleId().equals(rule.id())) {
        return guard;
      }
    }
    throw new IllegalArgumentException("rule " + rule.id() + " is not on this method");
  }
}
