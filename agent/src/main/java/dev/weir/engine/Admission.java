package dev.weir.engine;

import dev.weir.base.Clock;
import dev.weir.base.Health;
import dev.weir.base.Layer;
import dev.weir.limit.Quota;
import dev.weir.rule.Binding;
import dev.weir.rule.Rule;
import dev.weir.rule.source.Identity;
import dev.weir.rule.source.ValueSource;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Charges a call for the rules that one checkpoint has matched, and gives the verdict. */
final class Admission {
  private final Permits ledger;
  private final Waiting waiting;
  private final Tally tally;
  private final Verdicts verdicts;
  private final Clock clock;
  private final Layer keyHealth;

  /** Once true, an IPv6 address may find a meter that a shorter prefix has since made obsolete. */
  private volatile boolean wholeAddressesWereKeys;

  Admission(Permits ledger, Tally tally, Verdicts verdicts, Clock clock, Health health) {
    this.ledger = ledger;
    this.waiting = new Waiting(ledger, clock, health);
    this.tally = tally;
    this.verdicts = verdicts;
    this.clock = clock;
    this.keyHealth = health.layer("keys");
  }

  /** Hears of each identity before any call is keyed by it. */
  void expect(Identity identity) {
    if (identity.keysWholeAddresses()) {
      wholeAddressesWereKeys = true;
    }
  }

  /** Clears away what calls have left behind when an Error cut them short. */
  void sweep() {
    ledger.sweep();
    waiting.sweep();
  }

  /** Decides on the call's matches from index {@code first} on. */
  Decision decide(Call call, int first, Identity identity) {
    Decision decision = call.decisionOrNew();
    Shortcut shortcut =
        first == 0 && call.matches.size() == 1 ? shortcut(call.matches.get(0)) : null;
    String key = shortcut == null ? null : shortcut.keyOf(call, identity);
    if (shortcut == null || key == null) {
      return decideAll(call, first, null, identity, decision);
    }
    if (!shortcut.pass(key, decision)) {
      return decideAll(call, first, shortcut.byAddress ? null : key, identity, decision);
    }
    keyHealth.recovered();
    tally.countAllowed(shortcut.outcomes, decision, key.isEmpty() ? decision.rule().id() : key);
    return decision;
  }

  private @Nullable Shortcut shortcut(Binding binding) {
    if (binding.prepared() == null && binding.rule().plain()) {
      List<ValueSource> parts = binding.rule().keyParts();
      boolean byAddress =
          !wholeAddressesWereKeys
              && parts.size() == 1
              && parts.get(0).kind() == ValueSource.Kind.IP;
      binding.prepare(ledger.shortcut(binding, byAddress, tally.of(binding.rule()), clock));
    }
    return (Shortcut) binding.prepared();
  }

  /** {@code onlyKey} is the key of a sole match, if it is read already: a getter runs only once. */
  private Decision decideAll(
      Call call, int first, @Nullable String onlyKey, Identity identity, Decision decision) {
    decision.startCheckpoint();
    String someKey = null;
    String line = null;
    long maxWait = 0;
    for (int i = first; i < call.matches.size(); i++) {
      Binding binding = call.matches.get(i);
      Rule rule = binding.rule();
      String key = claim(call, i, onlyKey, identity, decision);
      decision.claim(i, key != null);
      if (key == null) {
        continue;
      }
      someKey = key.isEmpty() ? rule.id() : key;
      if (rule.waitMillis() > maxWait && !rule.shadow()) {
        maxWait = rule.waitMillis();
        line = binding.identity(true) + key;
      }
      if (rule.needsOutcome()) {
        decision.awaitOutcome(ledger);
      }
    }
    if (someKey == null) {
      return decision;
    }
    if (line == null) {
      ledger.take(decision);
    } else {
      waiting.take(decision, line, maxWait);
    }
    verdicts.read(call, first, decision);
    if (decision.rejected()) {
      ledger.undo(decision);
      someKey = decision.limited() ? decision.rule().id() : someKey;
    }
    tally.count(
        decision, decision.limited() && !decision.key().isEmpty() ? decision.key() : someKey);
    return decision;
  }

  /** Adds what one rule asks of the call, and returns the key; or null where it asks nothing. */
  private @Nullable String claim(
      Call call, int match, @Nullable String alreadyRead, Identity identity, Decision decision) {
    Binding binding = call.matches.get(match);
    Rule rule = binding.rule();

    try {
      String key = alreadyRead != null ? alreadyRead : Keys.of(call, rule, identity);
      boolean hasKey = key != null;
      if (key == null) {
        tally.of(rule).keyMissing.increment();
        if (rule.skipsMissingKey()) {
          tally.of(rule).undecided.increment();
          call.skippedBy(binding);
          return null;
        }
        key = Keys.fallback(call, identity);
      }
      for (Quota quota : binding.quotas(Keys.tier(call, rule, identity), hasKey)) {
        decision
            .charges
            .add(quota, key)
            .inGroup(match, rule.shadow())
            .withBan(rule.banMillis(), rule.countsByOutcome())
            .placed(rule.local(), rule.onFailure());
      }
      if (rule.concurrency() > 0) {
        decision.add(new Place(call, binding, key, hasKey));
      }
      keyHealth.recovered();
      return key;
    } catch (Throwable e) {
      tally.of(rule).failedOpen.increment();
      keyHealth.callFailed(
          "cannot read the key of rule " + rule.id() + ", so it lets calls through", e);
      return null;
    }
  }
}
