package dev.weir.engine;

import dev.weir.base.Clock;
import dev.weir.base.EventLoops;
import dev.weir.base.Health;
import dev.weir.base.Layer;
import dev.weir.rejections.Blocked;
import dev.weir.rule.Binding;
import dev.weir.rule.Rule;
import dev.weir.rule.pattern.Destination;
import dev.weir.rule.settings.StoreSettings;
import dev.weir.rule.source.Identity;
import dev.weir.rule.source.ValueSource;
import dev.weir.store.Pending;
import dev.weir.store.Store;
import dev.weir.waiting.Resumer;
import dev.weir.waiting.Sleeper;
import dev.weir.waiting.TurnInLine;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Charges a call for the rules that one checkpoint has matched, and gives the verdict. */
final class Admission {

  private final Store store;
  private final Permits permits;
  private final TurnInLine.Lines lines = new TurnInLine.Lines();
  private final Seats seats = new Seats();
  private final RuleCharges charges;
  private final Tally tally;
  private final Verdicts verdicts;
  private final ShadowCalls shadowCalls;
  private final Clock clock;
  private final Health health;
  private final Layer waitHealth;

  /** Once true, an IPv6 address may find a meter that a shorter prefix has since made obsolete. */
  private volatile boolean wholeAddressesWereKeys;

  Admission(
      Store store,
      Permits permits,
      Tally tally,
      Verdicts verdicts,
      ShadowCalls shadowCalls,
      Clock clock,
      Health health) {
    this.store = store;
    this.permits = permits;
    this.tally = tally;
    this.verdicts = verdicts;
    this.shadowCalls = shadowCalls;
    this.clock = clock;
    this.health = health;
    this.charges = new RuleCharges(permits, tally, health.layer("keys"));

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
    seats.sweep();
  }

  /**
   * Decides the matches from index {@code first} on. Null if {@code resume} will hear.
   *
   * @param exempt whether only the rules with {@code exempt: false} hold, of which there is one at
   *     least
   */
  @Nullable Decision decide(
      Call call, int first, boolean exempt, Identity identity, @Nullable Resume resume) {
    Shortcut shortcut =
        first == 0 && call.matches.size() == 1 ? shortcut(call.matches.get(0)) : null;
    String key = shortcut == null ? null : shortcut.keyOf(call, identity);
    if (shortcut == null || key == null) {
      return decideAll(call, first, exempt, null, identity, resume);
    }
    Decision decision = shortcut.decide(call, key);
    if (decision == null) {
      return decideAll(call, first, exempt, shortcut.byAddress ? null : key, identity, resume);
    }

    return verdicts.noteAwaited(decision);
  }

  /** Null for a rule that has none. */
  @Nullable Shortcut shortcut(Binding binding) {
    if (binding.prepared() == null && binding.rule.plain()) {
      List<ValueSource> parts = binding.rule.keyParts();
      boolean byAddress =
          !wholeAddressesWereKeys && parts.size() == 1 && parts.get(0).kind == ValueSource.Kind.IP;
      binding.prepare(new Shortcut(binding, byAddress, store, tally, verdicts, clock, health));
    }
    Object prepared = binding.prepared();
    return prepared instanceof Shortcut ? (Shortcut) prepared : null;
  }

  /** {@code onlyKey} is the key of a sole match, if it is read already: a getter runs only once. */
  private @Nullable Decision decideAll(
      Call call,
      int first,
      boolean exempt,
      @Nullable String onlyKey,
      Identity identity,
      @Nullable Resume resume) {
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
      boolean lifted = exempt && rule.exemptible;
      if (!lifted && refusesBody(call, rule, identity)) {
        return decision;
      }
      String key = lifted ? null : charges.add(call, i, onlyKey, identity);
      if (key == null) {
        decision.skip(i);
        continue;
      }
      someKey = key.isEmpty() ? rule.id() : key;
      boolean mayWait = resume != null || !isKeptFromWaiting(rule);
      if (mayWait && rule.waitMillis > maxWait && !rule.shadow) {
        maxWait = rule.waitMillis;
        line = lineOf(call, binding, key);
      }
    }
    if (someKey == null) {
      return verdicts.noteAwaited(decision);
    }
    return take(
        call,
        first,
        someKey,
        line == null ? null : new TurnInLine(lines, line, maxWait, clock),
        resume);
  }

  /**
   * Whether the rule would have this thread wait, which is an event loop. The rule then says so.
   */
  private boolean isKeptFromWaiting(Rule rule) {
    boolean kept =
        (rule.waitMillis > 0 || rule.storeType != StoreSettings.Type.MEMORY)
            && EventLoops.includeThisThread();
    if (kept) {
      tally.of(rule).onEventLoop.increment();
    }
    return kept;
  }

  /** A call that waits out one host's hold must keep no other host's calls behind it. */
  private static String lineOf(Call call, Binding binding, String key) {
    Destination to = binding.rule.obeysRetryAfter ? call.destination() : null;
    return to == null ? binding.identity + key : binding.identity + key + '\0' + to.authority();
  }

  private @Nullable Decision take(
      Call call, int first, String someKey, @Nullable TurnInLine turn, @Nullable Resume resume) {
    Decision decision = call.decisionOrNew();
    decision.charges().waitsWithoutThread(resume != null);
    Pending pending = turn == null ? permits.take(decision.charges()) : null;
    if (turn == null && pending == null) {
      permits.finish(decision.charges(), null);
      return conclude(call, first, someKey);
    }
    if (decision.unsettled != null && decision.unsettled.trueCosts != null) {
      decision.unsettled.trueCosts.mayWait();
    }
    Booking booking = turn == null ? null : Booking.of(call, turn, permits, clock);
    Check check = new Check(permits, seats, call, turn, booking, pending);
    boolean answered =
        resume == null
            ? check.proceed(new Sleeper(clock, waitHealth))
            : proceedWithoutThread(check, call, first, someKey, resume);
    return answered ? conclude(call, first, someKey) : null;
  }

  /** Rejects a request whose body is too large for this rule to read. It uses no quota. */
  private boolean refusesBody(Call call, Rule rule, Identity identity) {
    String most = rule.sources.readBody && !rule.shadow ? call.bodyOver() : null;
    if (most == null) {
      return false;
    }
    Decision decision = call.decisionOrNew();
    String key = Keys.fallback(call, identity);
    decision.refuseBody(rule, key, most);
    permits.settle(decision, null);
    tally.of(rule).rejected.increment();
    tally.count(decision, key.isEmpty() ? rule.id() : key);
    verdicts.announceUncounted(call, rule, Blocked.Reason.BODY_SIZE, key);
    return true;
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
    return new Resumer(resume.executor(), clock, waitHealth, check::proceed, done).drive();
  }

  private Decision conclude(Call call, int first, String someKey) {
    Decision decision = call.decisionOrNew();
    if (decision.abandoned) {
      permits.settle(decision, null);
      return decision;
    }
    shadowCalls.begin(decision);
    verdicts.read(call, first, decision);
    if (decision.rejected()) {
      permits.settle(decision, null);
    } else if (decision.unsettled != null) {
      follow(call, first, decision.unsettled);
    }
    String key = decision.limited() ? decision.key() : "";
    tally.count(
        decision, !key.isEmpty() ? key : decision.rejected() ? decision.rule().id() : someKey);
    return verdicts.noteAwaited(decision);
  }

  /** Prepares what the ending of an admitted call must know beside its outcome. */
  private void follow(Call call, int first, Unsettled unsettled) {
    for (int i = first; i < call.matches.size(); i++) {
      Rule rule = call.matches.get(i).rule;
      if (rule.cost.after != null && unsettled.trueCosts == null) {
        unsettled.trueCosts = new TrueCosts(call, clock);
      }
      if (rule.readsOuterRequest && unsettled.outerRequest == null) {
        OuterRequest outer = new OuterRequest(call.decisionOrNew(), permits);
        unsettled.outerRequest = call.onRequestEnd(outer) ? outer : null;
      }
    }
    if (unsettled.trueCosts != null) {
      unsettled.trueCosts.admitted();
    }
  }
}
