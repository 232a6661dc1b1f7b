package dev.weir.engine;

import dev.weir.base.Clock;
import dev.weir.base.Health;
import dev.weir.base.Layer;
import dev.weir.limit.Quota;
import dev.weir.rule.Binding;
import dev.weir.rule.Rule;
import dev.weir.rule.source.Identity;
import dev.weir.rule.source.ValueSource;
import dev.weir.store.Charge;
import dev.weir.store.Charges;
import dev.weir.store.Pending;
import dev.weir.store.Store;
import dev.weir.store.Terms;
import dev.weir.waiting.Resumer;
import dev.weir.waiting.Sleeper;
import dev.weir.waiting.TurnInLine;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Charges a call for the rules that one checkpoint has matched, and gives the verdict. */
final class Admission {
  private static final long ONE_PLACE = 1;

  private final Store store;
  private final Permits permits;
  private final TurnInLine.Lines lines = new TurnInLine.Lines();
  private final Tally tally;
  private final Verdicts verdicts;
  private final Clock clock;
  private final Layer keyHealth;
  private final Layer storeHealth;
  private final Layer waitHealth;

  /** Once true, an IPv6 address may find a meter that a shorter prefix has since made obsolete. */
  private volatile boolean wholeAddressesWereKeys;

  Admission(
      Store store, Permits permits, Tally tally, Verdicts verdicts, Clock clock, Health health) {
    this.store = store;
    this.permits = permits;
    this.tally = tally;
    this.verdicts = verdicts;
    this.clock = clock;
    this.keyHealth = health.layer("keys");
    this.storeHealth = health.layer("store");
    this.waitHealth = health.layer("wait");
  }

  /** Call with each new identity, before any call is keyed by it. */
  void expect(Identity identity) {
    if (identity.keysWholeAddresses()) {
      wholeAddressesWereKeys = true;
    }
  }

  /** Clears away the lines that calls have left behind when an Error cut them short. */
  void sweep() {
    lines.sweep();
  }

  /** Decides the matches from index {@code first} on. Null if {@code resume} will hear. */
  @Nullable Decision decide(Call call, int first, Identity identity, @Nullable Resume resume) {
    Decision decision = call.decisionOrNew();
    Shortcut shortcut =
        first == 0 && call.matches.size() == 1 ? shortcut(call.matches.get(0)) : null;
    String key = shortcut == null ? null : shortcut.keyOf(call, identity);
    if (shortcut == null || key == null) {
      return decideAll(call, first, null, identity, resume);
    }
    if (!shortcut.pass(key, decision)) {
      return decideAll(call, first, shortcut.byAddress ? null : key, identity, resume);
    }
    keyHealth.recovered();
    tally.countAllowed(shortcut.outcomes, decision, key.isEmpty() ? decision.rule().id() : key);
    return verdicts.noteAwaited(decision);
  }

  private @Nullable Shortcut shortcut(Binding binding) {
    if (binding.prepared() == null && binding.rule.plain()) {
      List<ValueSource> parts = binding.rule.keyParts();
      boolean byAddress =
          !wholeAddressesWereKeys && parts.size() == 1 && parts.get(0).kind == ValueSource.Kind.IP;
      binding.prepare(
          new Shortcut(binding, byAddress, tally.of(binding.rule), store, clock, storeHealth));
    }
    return (Shortcut) binding.prepared();
  }

  /** {@code onlyKey} is the key of a sole match, if it is read already: a getter runs only once. */
  private @Nullable Decision decideAll(
      Call call, int first, @Nullable String onlyKey, Identity identity, @Nullable Resume resume) {
    Decision decision = call.decisionOrNew();
    String someKey = null;
    String line = null;
    long maxWait = 0;
    if (first < call.matches.size()) {
      decision.startCheckpoint();
    }
    for (int i = first; i < call.matches.size(); i++) {
      Binding binding = call.matches.get(i);
      Rule rule = binding.rule;
      String key = addCharges(call, i, onlyKey, identity);
      if (key == null) {
        decision.skip(i);
        continue;
      }
      someKey = key.isEmpty() ? rule.id() : key;
      if (rule.waitMillis > maxWait && !rule.shadow) {
        maxWait = rule.waitMillis;
        line = binding.identity + key;
      }
      if (rule.needsOutcome) {
        decision.awaitOutcome(permits);
      }
    }
    if (someKey == null) {
      return verdicts.noteAwaited(decision);
    }
    TurnInLine turn = line == null ? null : new TurnInLine(lines, line, maxWait, clock);
    Pending pending = turn == null ? permits.take(decision.charges()) : null;
    if (turn == null && pending == null) {
      permits.finish(decision.charges(), null);
      return conclude(call, first, someKey);
    }
    Check check = new Check(permits, call, turn, pending);
    boolean answered =
        resume == null
            ? check.proceed(new Sleeper(clock, waitHealth))
            : proceedWithoutThread(check, call, first, someKey, resume);
    return answered ? conclude(call, first, someKey) : null;
  }

  private boolean proceedWithoutThread(
      Check check, Call call, int first, String someKey, Resume resume) {
    Runnable done =
        () -> {
          try {
            conclude(call, first, someKey);
          } catch (Throwable e) {
            waitHealth.callFailed("a call that had to wait passes unchecked", e);
          }
          resume.decided.accept(call.decisionOrNew());
        };
    return new Resumer(resume.executor, clock, waitHealth, check::proceed, done).drive();
  }

  private Decision conclude(Call call, int first, String someKey) {
    Decision decision = call.decisionOrNew();
    if (decision.abandoned) {
      permits.settle(decision, null);
      return decision;
    }
    verdicts.read(call, first, decision);
    if (decision.rejected()) {
      permits.settle(decision, null);
    }
    String key = decision.limited() ? decision.key() : "";
    tally.count(
        decision, !key.isEmpty() ? key : decision.rejected() ? decision.rule().id() : someKey);
    return verdicts.noteAwaited(decision);
  }

  /** Adds what one rule asks of the call, and returns the key; or null where it asks nothing. */
  private @Nullable String addCharges(
      Call call, int match, @Nullable String alreadyRead, Identity identity) {
    Binding binding = call.matches.get(match);
    Rule rule = binding.rule;
    try {
      String key = alreadyRead != null ? alreadyRead : Keys.of(call, rule, identity);
      boolean hasKey = key != null;
      if (key == null) {
        tally.of(rule).keyMissing.increment();
        if (rule.skipsMissingKey) {
          tally.of(rule).undecided.increment();
          call.skippedBy(binding);
          return null;
        }
        key = Keys.fallback(call, identity);
      }
      Charges charges = call.decisionOrNew().charges();
      Terms terms =
          new Terms(
              match, rule.shadow, rule.banMillis, rule.countsByOutcome, rule.local, rule.onFailure);
      for (Quota quota : binding.quotas(Keys.tier(call, rule, identity), hasKey)) {
        charges.add(new Charge(quota, key, 1, terms));
      }
      if (rule.concurrency > 0) {
        Terms inThisJvm = new Terms(match, rule.shadow, 0, true, true, null);
        charges.heldBy(call);
        charges.add(new Charge(binding.places(hasKey), key, ONE_PLACE, inThisJvm));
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
