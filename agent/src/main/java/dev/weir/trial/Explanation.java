package dev.weir.trial;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import dev.weir.base.Durations;
import dev.weir.engine.Decision;
import dev.weir.rejections.Blocked;
import dev.weir.rule.Mode;
import dev.weir.rule.Rule;
import dev.weir.rule.pattern.Target;
import dev.weir.stats.RuleOutcomes;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/** Says in words what happened to a test's last call, and why a rule did not reject it. */
final class Explanation {
  private final RuleTest test;
  private final RulesMet met;
  private final TestRun run;
  private final TestCall last;
  private final Decision verdict;
  private final Set<String> switchedOff;

  /** {@code switchedOff} has the ids of the rules that are off, which have run in shadow. */
  Explanation(RuleTest test, RulesMet met, TestRun run, TestCall last, Set<String> switchedOff) {
    this.test = test;
    this.met = met;
    this.run = run;
    this.last = last;
    this.verdict = Objects.requireNonNull(last.verdict);
    this.switchedOff = switchedOff;
  }

  boolean isAsExpected() {
    String id = test.rejectedBy;
    return id == null
        ? !verdict.rejected()
        : rejections().stream().anyMatch(each -> each.rule.equals(id));
  }

  String outcome() {
    if (verdict.rejected()) {
      String by = rejections().stream().map(this::rejection).collect(joining(" and "));
      return "rejected by " + by + (test.repeat > 1 ? ", first at call " + run.firstRejected : "");
    }
    List<String> checking =
        met.applying.stream().filter(this::checks).map(this::idWithMode).collect(toList());
    if (!checking.isEmpty()) {
      return "allowed by " + String.join(" and ", checking);
    }
    return met.exempt ? "allowed, as it is exempt" : "allowed, as no rule applies";
  }

  /** Whether it has rejected the last call, or would have if it were enforced. */
  boolean refuses(Rule rule) {
    return last.rejections.stream().anyMatch(each -> each.rule.equals(rule.id()));
  }

  /** "off" or "in shadow". */
  String mode(Rule rule) {
    return switchedOff.contains(rule.id()) ? Mode.OFF.toString() : "in shadow";
  }

  String whyNotBy(Rule rule) {
    if (!run.engine.snapshot().enabled) {
      return "the file says enabled: false";
    } else if (met.unmet.contains(rule)) {
      return "its condition fails:" + conditions(rule);
    } else if (!met.applying.contains(rule)) {
      return whyItMisses(rule);
    } else if (rule.shadow) {
      return whyNotInShadow(rule);
    } else if (!rule.limitsAnyone()) {
      return "it is unlimited";
    } else if (skips(rule)) {
      return "it skips a call that lacks its key; give " + key(rule) + " in with";
    }
    return checks(rule) ? String.join("; ", whyItHasRoom(rule)) : whyUnchecked(rule);
  }

  private String whyNotInShadow(Rule rule) {
    return "it is "
        + mode(rule)
        + (refuses(rule)
            ? ", and would reject the call under mode: enforce"
            : ", so it rejects nothing");
  }

  private String whyUnchecked(Rule rule) {
    return met.exempt && rule.exemptible
        ? "the call is exempt"
        : "no call gets as far as the handler, where it is checked";
  }

  private List<String> whyItHasRoom(Rule rule) {
    List<String> reasons = new ArrayList<>();
    if (verdict.hasFigures() && !verdict.rejected() && verdict.rule().id().equals(rule.id())) {
      reasons.add("it has " + verdict.remaining() + " of " + verdict.limit() + " left");
    } else {
      reasons.add(verdict.rejected() ? "another rule's limit is reached first" : "it has room");
    }
    if (!test.inFlight) {
      addOutcome(rule, reasons);
    }
    if (rule.holdsPlaces() && !test.inFlight) {
      reasons.add(
          "each call ends before the next, so add status: in-flight to try its concurrency");
    }
    long passed = TimeUnit.NANOSECONDS.toMillis(run.clock.nanos());
    if (passed > 0) {
      reasons.add("the calls have waited or run for " + Durations.format(passed));
    }
    if (rule.waitMillis > 0 && !test.inFlight && !rule.holdsPlaces()) {
      reasons.add("each call waits alone, so add status: in-flight to make them all at once");
    }
    return reasons;
  }

  private void addOutcome(Rule rule, List<String> reasons) {
    boolean counted = rule.countWhen.matches(last.outcome());
    if (rule.countsByOutcome && !counted) {
      reasons.add(
          "it counts only "
              + rule.countWhen
              + (namesException(rule) ? ", and a test throws no exception" : ""));
    } else if (!counted && rule.resetWhen.matches(last.outcome())) {
      reasons.add("each call resets it, by its reset-when");
    }
  }

  static boolean namesException(Rule rule) {
    return rule.countWhen.parts().containsKey("exception");
  }

  private String whyItMisses(Rule rule) {
    Target.Kind kind = rule.spec.target.kind;
    if (kind == Target.Kind.METHOD) {
      return "it covers only " + patterns(rule) + "; give such a method as the request";
    } else if (rule.outbound && last.destination() == null) {
      return "it covers calls that the app makes; give a URL as the request, and no name";
    } else if (!rule.outbound && (last.destination() != null || test.request().method != null)) {
      return "it covers requests to the app; give a verb and a path as the request";
    } else if (kind == Target.Kind.NAME && test.name == null) {
      return "it covers endpoints by name; add name: module.Class.method";
    }
    String reason = new NearMisses(last, test.name, met.applying).reason(rule);
    return reason != null ? reason : "it covers only " + patterns(rule);
  }

  private static String patterns(Rule rule) {
    return rule.spec.target.patterns.stream().map(pattern -> pattern.text).collect(joining(", "));
  }

  private static String conditions(Rule rule) {
    return (rule.when == null ? "" : " when " + rule.when.shown(rule.sources.identity))
        + (rule.unless == null ? "" : " unless " + rule.unless.shown(rule.sources.identity));
  }

  private List<Blocked> rejections() {
    return last.rejections.stream().filter(each -> !each.shadow).collect(toList());
  }

  private String rejection(Blocked blocked) {
    String cause;
    if (blocked.heldBy != null) {
      cause = "held by Retry-After";
    } else if (blocked.reason == Blocked.Reason.CONCURRENCY) {
      cause = "concurrency";
    } else {
      cause = blocked.limit + (blocked.cost == 1 ? "" : ", cost " + blocked.cost);
    }
    return blocked.rule + " (" + cause + (blocked.reason == Blocked.Reason.BAN ? ", banned)" : ")");
  }

  private String idWithMode(Rule rule) {
    if (skips(rule)) {
      return rule.id() + " (skipped, for lack of " + key(rule) + ")";
    }
    return rule.id() + (rule.shadow ? " (" + mode(rule) + ")" : "");
  }

  private static String key(Rule rule) {
    return rule.keyParts().stream().map(Object::toString).collect(joining(" and "));
  }

  /** False where the call is exempt from it, or is rejected before its checkpoint. */
  boolean checks(Rule rule) {
    RuleOutcomes outcomes = run.engine.outcomes().get(rule.id());
    return outcomes != null && outcomes.checked() > 0;
  }

  private boolean skips(Rule rule) {
    RuleOutcomes outcomes = run.engine.outcomes().get(rule.id());
    return rule.skipsMissingKey && outcomes != null && outcomes.keyMissing() > 0;
  }
}
