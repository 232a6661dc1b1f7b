package dev.weir.engine;

import static java.util.Objects.requireNonNull;

import dev.weir.base.Clock;
import dev.weir.base.Health;
import dev.weir.limit.Quota;
import dev.weir.overload.Overload;
import dev.weir.overload.OverloadStatus;
import dev.weir.peaks.Sightings;
import dev.weir.rejections.Blocked;
import dev.weir.rule.Binding;
import dev.weir.rule.Config;
import dev.weir.rule.Mode;
import dev.weir.rule.Rule;
import dev.weir.rule.settings.StoreSettings;
import dev.weir.rule.snapshot.Matches;
import dev.weir.rule.snapshot.Snapshot;
import dev.weir.rule.snapshot.Stage;
import dev.weir.stats.RuleOutcomes;
import dev.weir.stats.Stats;
import dev.weir.store.Charge;
import dev.weir.store.Charges;
import dev.weir.store.ConcurrencyStore;
import dev.weir.store.Pending;
import dev.weir.store.Store;
import dev.weir.store.Terms;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Decides calls: matches rules, reads keys, and charges the store for all of them or none. */
public final class Engine {
  private static final Matches NO_RULES = new Matches();

  public final OutboundCheck outbound;

  /** The calls of its rules in shadow, for whoever measures their peaks. */
  public final Sightings sightings;

  private final Store store;
  private final Clock clock;
  private final ConcurrencyStore places;
  private final Permits permits;
  private final Tally tally;
  private final Verdicts verdicts;
  private final Exemptions exemptions;
  private final Admission admission;
  private final OverloadCheck overloadCheck;
  private volatile Snapshot snapshot = Snapshot.of(Config.EMPTY);

  public Engine(Store store, Clock clock, Health health) {
    this.store = store;
    this.clock = clock;
    this.tally = new Tally(health);
    this.places = new ConcurrencyStore(store, clock);
    this.permits = new Permits(places, tally, health.layer("store"));
    this.verdicts = new Verdicts(tally, clock, health);
    this.exemptions = new Exemptions(tally);
    this.sightings = new Sightings(clock);
    ShadowCalls shadowCalls = new ShadowCalls(sightings, health.layer("peaks"));
    this.admission = new Admission(store, permits, tally, verdicts, shadowCalls, clock, health);
    this.overloadCheck = new OverloadCheck(permits, tally, verdicts, clock, health);
    this.outbound = new OutboundCheck(this::snapshot, admission, permits, tally, clock);
  }

  /** The snapshot is this engine's from now on, and must be given to no other. */
  public synchronized void publish(Snapshot next) {
    admission.expect(next.identity());
    snapshot = next;
    tally.carryOver(next);
  }

  public Snapshot snapshot() {
    return snapshot;
  }

  /** Reports rules that are refusing calls, or cannot do their job. Call every few seconds. */
  public synchronized void reviewRules() {
    places.sweep();
    admission.sweep();
    verdicts.forgetRepeats();
    overloadCheck.review();
    tally.review(snapshot, clock.millis());
  }

  /** Tells the listener of each rejection, real or shadow, on the caller's thread. */
  public void onBlocked(Consumer<Blocked> listener) {
    verdicts.onBlocked(listener);
  }

  /** Call it when the listener has forgotten a rejection, so that it hears of the next. */
  public void announceRepeatsAgain() {
    verdicts.forgetRepeats();
  }

  /** The same, where it has forgotten only these keys. It is too slow for a call's thread. */
  public void announceRepeatsAgain(Set<String> keys) {
    verdicts.forgetRepeats(keys);
  }

  /** By rule id, for the rules that have seen a call. */
  public Map<String, RuleOutcomes> outcomes() {
    return tally.outcomes();
  }

  /** As in {@link #stats}, without asking the store to count its keys. */
  public long totalAllowed() {
    return tally.allowed();
  }

  public long totalRejected() {
    return tally.rejected();
  }

  /** The calls that passed, but that a rule in shadow would have rejected. */
  public long totalShadow() {
    return tally.shadow.sum();
  }

  /** The tracked keys' calls since this was last asked. It is for one caller. */
  public List<Stats.Key> takeKeyGains() {
    return tally.busyKeys.takeGains();
  }

  public List<Stats.Key> topKeys() {
    return tally.busyKeys.top();
  }

  /** By rule id and key: how many calls hold a place under {@code concurrency}. */
  public Map<List<String>, Integer> inFlight() {
    return places.inFlight();
  }

  public Stats stats() {
    return tally.stats(store);
  }

  public OverloadStatus overload() {
    return overloadCheck.overload.status();
  }

  /** Call every {@link Overload#TICK_MILLIS}, on a thread that does nothing slow. */
  public void reviewOverload() {
    overloadCheck.tick(snapshot.overload.mode);
  }

  /** Says that the app was running before Weir was. */
  public void noteAttached() {
    overloadCheck.overload.noteAttached();
  }

  /** Lets every call through that is held back. */
  public void stopOverload() {
    overloadCheck.stop();
  }

  /** Charges the rules that newly apply at this stage, and blocks while it must wait. */
  public Decision check(Call call, Stage stage) {
    return requireNonNull(check(call, stage, null, null));
  }

  /** The same under these rules alone, as for a method. */
  public Decision check(Call call, Stage stage, List<Binding> bindings) {
    return requireNonNull(check(call, stage, bindings, null));
  }

  /**
   * The one way in for every call.
   *
   * @param bindings the rules to charge, or null for those that match the call at this stage
   * @param resume null to block while the check must wait
   * @return the decision; or null if the check must wait, and {@code resume} will be given it
   */
  public @Nullable Decision check(
      Call call, Stage stage, @Nullable List<Binding> bindings, @Nullable Resume resume) {
    Snapshot rules = snapshot;
    if (rules.overload.mode == Mode.OFF || bindings != null || stage == Stage.FORWARD) {
      return checkRules(call, stage, rules, bindings, resume);
    }
    overloadCheck.leaveFilters(call);
    Resume later = resume == null ? null : overloadCheck.before(resume, call, stage, rules);
    boolean decided =
        checkRules(call, stage, rules, null, later) != null
            && overloadCheck.check(call, stage, rules, resume);
    return decided ? call.decisionSoFar() : null;
  }

  private @Nullable Decision checkRules(
      Call call,
      Stage stage,
      Snapshot rules,
      @Nullable List<Binding> bindings,
      @Nullable Resume resume) {
    Matches matches = call.matches;
    int first = matches.size();
    Rule awaited = null;
    if (bindings == null) {
      rules.match(call, stage, matches);
      awaited = stage == Stage.ENTRY ? matches.awaited() : null;
    } else {
      addThoseThatApply(call, bindings);
    }
    List<Rule> unmet = matches.takeUnmet();
    for (int i = 0; i < unmet.size(); i++) {
      tally.of(unmet.get(i)).unmet.increment();
    }
    if (matches.size() == first && awaited == null) {
      return call.decisionSoFar();
    }
    boolean exempt = exemptions.cover(call, first, stage, rules);
    if (exempt && !Exemptions.leaveARule(matches, first)) {
      return call.decisionSoFar();
    }
    call.awaitRule(exempt ? null : awaited);
    return admission.decide(call, first, exempt, rules.identity(), resume);
  }

  private static void addThoseThatApply(Call call, List<Binding> bindings) {
    boolean all = true;
    for (int i = 0; i < bindings.size(); i++) {
      if (call.matches.mayApply(bindings.get(i).rule, call)) {
        call.matches.add(bindings.get(i));
      } else {
        all = false;
      }
    }
    // From the end, as the call may take a binding off this list.
    for (int i = bindings.size() - 1; !all && i >= 0; i--) {
      if (!call.matches.mayApply(bindings.get(i).rule, call)) {
        call.skippedBy(bindings.get(i));
      }
    }
  }

  /** Null unless the rule holds every call in this snapshot alike, and counts it in memory. */
  public @Nullable Shortcut shortcutOfEveryCall(Binding binding, Snapshot rules) {
    Rule rule = binding.rule;
    boolean sparesSome =
        rule.isConditional() || (rule.exemptible && !rules.config.exempt.isEmpty());
    boolean inMemory = rules.config.store.type == StoreSettings.Type.MEMORY;
    return inMemory && !sparesSome ? admission.shortcut(binding) : null;
  }

  /** Notes a request that the rule matched, but that was answered before it could be checked. */
  public void noteUnreached(Rule rule) {
    tally.of(rule).awaited.increment();
  }

  /** Charges one key to a quota that belongs to no rule. */
  public Decision attempt(Quota quota, String key) {
    return attempt(quota, key, 1);
  }

  /** The same for a call that costs this much, all or nothing. */
  public Decision attempt(Quota quota, String key, long cost) {
    Decision decision = new Decision(NO_RULES);
    Charge charge = new Charge(quota, key, cost, Terms.PLAIN);
    Charges charges = new Charges(null);
    charges.add(charge);
    Pending pending = permits.take(charges);
    if (pending != null) {
      pending.block();
    }
    permits.finish(charges, pending);
    verdicts.read(charge, decision);
    tally.count(decision, key);
    return decision;
  }

  /** Answers as {@link #attempt} would, without counting. */
  public Decision peek(Quota quota, String key) {
    return peek(quota, key, 1);
  }

  public Decision peek(Quota quota, String key, long cost) {
    Decision decision = new Decision(NO_RULES);
    Charge charge = new Charge(quota, key, cost, Terms.PLAIN);
    permits.peek(charge);
    decision.consider(null, charge);
    return decision;
  }

  public void reset(Quota quota, String key) {
    permits.clear(Charge.of(quota, key));
  }
}
