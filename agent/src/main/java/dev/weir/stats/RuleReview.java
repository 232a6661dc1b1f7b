package dev.weir.stats;

import dev.weir.base.Health;
import dev.weir.rule.Rule;
import dev.weir.rule.settings.StoreSettings;
import dev.weir.rule.source.ValueSource;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Watches one rule's counts, and says when it is refusing calls or cannot do its job. */
public final class RuleReview {
  private static final int MIN_SAMPLE = 5;
  private static final int MANY_EXEMPT = 100;
  private static final long REPORT_MILLIS = 30_000;

  public final RuleOutcomes counts = new RuleOutcomes();

  private final Health health;
  private final String keyWarning;
  private final String checkpointWarning;
  private final String exemptionWarning;
  private final String loopWarning;
  private final Sample missingKeys = new Sample();
  private final Sample arrivals = new Sample();
  private final CostWatch costBefore;
  private final CostWatch costAfter;
  private long checkedBefore;
  private long exemptBefore;
  private long onLoopBefore;
  private long refusalsReported;
  private long reportedAt = Long.MIN_VALUE / 2;

  public RuleReview(Rule rule, Health health) {
    String ruleId = rule.id();
    this.counts.endings = Endings.of(rule);
    this.exemptionWarning = "exemptions of " + ruleId;
    this.loopWarning = "event loop of " + ruleId;
    this.health = health;
    this.keyWarning = "key of " + ruleId;
    this.checkpointWarning = "checkpoint of " + ruleId;
    this.costBefore = new CostWatch("cost of " + ruleId, counts.costBefore, "cost 1");
    this.costAfter =
        new CostWatch("true cost of " + ruleId, counts.costAfter, "keep their first cost");
  }

  public void review(Rule rule, long now) {
    int missing = missingKeys.percent(counts.keyMissing.sum(), counts.checked());
    if (missing > 75) {
      String counted = rule.outbound ? "share one count" : "are counted by address";
      String effect = rule.skipsMissingKey ? "are not limited" : counted;
      if (rule.skipsMissingKey && rule.sources.readBody) {
        effect += ", though a body that Weir cannot read is counted by address";
      }
      health.warn(
          keyWarning,
          "rule "
              + rule.id()
              + ": its key "
              + rule.by
              + " is missing from most calls, which "
              + effect
              + (rule.outbound ? "; check by" : "; check by, and identity.user for a user key"));
    } else if (missing >= 0 && missing < 25) {
      health.withdraw(keyWarning);
    }
    int arrived = arrivals.percent(counts.checked() + counts.unmet(), counts.awaited.sum());
    if (arrived >= 0 && arrived < 10) {
      health.warn(
          checkpointWarning,
          "rule "
              + rule.id()
              + ": its requests end before the handler, where it is checked; if a filter answers"
              + " them, use at: entry and a key that is known there, such as ip");
    } else if (arrived > 50) {
      health.withdraw(checkpointWarning);
    }
    costBefore.review(rule, rule.cost.before);
    costAfter.review(rule, rule.cost.after);
    reviewExemptions(rule);
    if (counts.onEventLoop.sum() > onLoopBefore) {
      warnOfEventLoop(rule);
    }
    Endings endings = counts.endings;
    if (endings != null) {
      endings.review(health, now);
    }
    reportRefusals(rule, now);
  }

  private void warnOfEventLoop(Rule rule) {
    List<String> effects = new ArrayList<>();
    if (rule.waitMillis > 0) {
      effects.add("a call over the limit is rejected at once, despite wait");
    }
    if (rule.storeType != StoreSettings.Type.MEMORY) {
      effects.add(
          "calls are decided by the store's last answer and counted there afterwards, so several JVMs"
              + " may together pass the limit by a few calls");
    }
    health.warn(
        loopWarning,
        "rule "
            + rule.id()
            + (rule.outbound ? ": a blocking client makes its calls" : ": its method runs")
            + " on an event loop, which must not wait. So "
            + String.join(", and ", effects)
            + (rule.outbound
                ? "; use an async client there, or call from another thread"
                : "; limit the request, or a method that returns a Mono or a Flux"));
  }

  /** A proxy's address under {@code exempt.ips} would exempt all its clients. */
  private void reviewExemptions(Rule rule) {
    if (counts.checked() > checkedBefore) {
      health.withdraw(exemptionWarning);
    } else if (counts.exempt.sum() - exemptBefore >= MANY_EXEMPT && rule.limitsAnyone()) {
      health.warn(
          exemptionWarning,
          "rule "
              + rule.id()
              + ": all its calls have been exempt, so it has limited nothing; check"
              + " exempt, and behind a proxy identity.trusted-proxies");
    }
  }

  /** Takes the reloaded rule, or null if it is gone. Only a change resets its endings. */
  public void follow(@Nullable Rule next) {
    forget();
    Endings endings = counts.endings;
    if (endings != null && next != null && endings.describe(next)) {
      return;
    }
    if (endings != null) {
      endings.withdraw(health);
    }
    counts.endings = next == null ? null : Endings.of(next);
  }

  /** Starts afresh, as what was seen under the earlier rules says nothing of the new ones. */
  private void forget() {
    checkedBefore = counts.checked();
    exemptBefore = counts.exempt.sum();
    health.withdraw(exemptionWarning);
    onLoopBefore = counts.onEventLoop.sum();
    health.withdraw(loopWarning);
    missingKeys.restart(counts.keyMissing.sum(), counts.checked());
    arrivals.restart(counts.checked() + counts.unmet(), counts.awaited.sum());
    health.withdraw(keyWarning);
    health.withdraw(checkpointWarning);
    costBefore.forget();
    costAfter.forget();
  }

  private void reportRefusals(Rule rule, long now) {
    long refused = counts.rejected() + counts.shadow();
    if (refused > refusalsReported && Math.abs(now - reportedAt) >= REPORT_MILLIS) {
      String verb = rule.shadow ? " is in shadow mode, and would have rejected " : " rejected ";
      health.log.info(
          "rule "
              + rule.id()
              + verb
              + (refused - refusalsReported)
              + (refused - refusalsReported == 1 ? " call (" : " calls (")
              + refused
              + " since start)");
      refusalsReported = refused;
      reportedAt = now;
    }
  }

  /** Warns of a cost whose source holds no number. */
  private final class CostWatch {
    private final String warning;
    private final RuleOutcomes.CostReadings readings;
    private final String effect;
    private final Sample missing = new Sample();

    CostWatch(String warning, RuleOutcomes.CostReadings readings, String effect) {
      this.warning = warning;
      this.readings = readings;
      this.effect = effect;
    }

    void review(Rule rule, @Nullable ValueSource source) {
      int percent = missing.percent(readings.missing.sum(), readings.all.sum());
      if (percent > 75) {
        String unreadable =
            source != null && source.readsBody()
                ? ", though a body that Weir cannot read costs all that its key has left"
                : "";
        health.warn(
            warning,
            "rule "
                + rule.id()
                + ": its cost "
                + source
                + " is missing from most calls, or is no number, so they "
                + effect
                + unreadable
                + "; check the source's name");
      } else if (percent >= 0 && percent < 25) {
        health.withdraw(warning);
      }
    }

    void forget() {
      missing.restart(readings.missing.sum(), readings.all.sum());
      health.withdraw(warning);
    }
  }

  /** The ratio between two growing counts, over what they gained since it was last read. */
  private static final class Sample {
    private long partBefore;
    private long wholeBefore;

    /** -1 while there is too little to judge by. */
    int percent(long part, long whole) {
      if (whole - wholeBefore < MIN_SAMPLE) {
        return -1;
      }
      long percent = 100 * (part - partBefore) / (whole - wholeBefore);
      restart(part, whole);
      return (int) Math.min(100, percent);
    }

    void restart(long part, long whole) {
      partBefore = part;
      wholeBefore = whole;
    }
  }
}
