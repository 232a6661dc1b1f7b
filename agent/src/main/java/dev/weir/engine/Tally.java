package dev.weir.engine;

import dev.weir.base.Health;
import dev.weir.rule.Outcome;
import dev.weir.rule.Rule;
import dev.weir.rule.snapshot.Snapshot;
import dev.weir.stats.BusyKeys;
import dev.weir.stats.Endings;
import dev.weir.stats.RuleOutcomes;
import dev.weir.stats.RuleReview;
import dev.weir.stats.Stats;
import dev.weir.store.Charge;
import dev.weir.store.Charges;
import dev.weir.store.Store;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.concurrent.atomic.LongAdder;

/** What this JVM has decided since start: in all, for each rule, and for the busiest keys. */
final class Tally {
  private final Health health;
  private final ConcurrentMap<String, RuleReview> reviews = new ConcurrentHashMap<>();

  /** Without the calls in {@link RuleOutcomes#allowedAlone}. */
  private final LongAdder allowed = new LongAdder();

  final BusyKeys busyKeys = new BusyKeys();

  /** Without the calls in {@link RuleOutcomes#rejectedAlone}. */
  private final LongAdder rejected = new LongAdder();

  final LongAdder shadow = new LongAdder();

  Tally(Health health) {
    this.health = health;
  }

  RuleOutcomes of(Rule rule) {
    RuleReview review = reviews.get(rule.id());
    return (review != null
            ? review
            : reviews.computeIfAbsent(rule.id(), id -> new RuleReview(rule, health)))
        .counts;
  }

  /** Counts a call once: a rejection at a later checkpoint takes back the earlier "allowed". */
  void count(Decision decision, String key) {
    String earlier = decision.talliedKey;
    if (decision.rejected()) {
      if (earlier != null) {
        allowed.decrement();
        busyKeys.count(earlier, -1, 0);
      }
      if (decision.talliedShadow) {
        decision.talliedShadow = false;
        shadow.decrement();
      }
      rejected.increment();
      busyKeys.count(key, 0, 1);
    } else if (earlier == null) {
      decision.talliedKey = key;
      allowed.increment();
      busyKeys.count(key, 1, 0);
    }
  }

  /** Counts a call once, however many rules in shadow would have rejected it. */
  void countShadow(Decision decision) {
    if (!decision.talliedShadow) {
      decision.talliedShadow = true;
      shadow.increment();
    }
  }

  /** Counts how an admitted call has ended, once for each rule that tests its outcome. */
  void countEnding(Decision decision, Outcome outcome, Permits.Part part) {
    int counted = -1;
    for (Charges charges : decision.checkpoints()) {
      for (Charge charge : charges) {
        RuleReview review = reviews.get(decision.ruleOf(charge).id());
        Endings endings = review == null ? null : review.counts.endings;
        if (endings != null
            && charge.terms.group != counted
            && !charge.quota.isConcurrency()
            && part.has(decision.ruleOf(charge), charge)) {
          counted = charge.terms.group;
          endings.count(outcome);
        }
      }
    }
  }

  synchronized long allowed() {
    long total = allowed.sum();
    for (RuleReview review : reviews.values()) {
      total += review.counts.allowedAlone.sum();
    }
    return total;
  }

  synchronized long rejected() {
    long total = rejected.sum();
    for (RuleReview review : reviews.values()) {
      total += review.counts.rejectedAlone.sum();
    }
    return total;
  }

  Map<String, RuleOutcomes> outcomes() {
    Map<String, RuleOutcomes> outcomes = new TreeMap<>();
    reviews.forEach((id, review) -> outcomes.put(id, review.counts));
    return outcomes;
  }

  Stats stats(Store store) {
    return new Stats(store.type(), allowed(), rejected(), store.keys(), busyKeys.top());
  }

  /** Keeps the counts of the rules that remain, and judges them afresh. */
  synchronized void carryOver(Snapshot next) {
    Map<String, Rule> kept = new HashMap<>();
    kept.put(next.overload.rule.id(), next.overload.rule);
    next.rules().forEach(rule -> kept.put(rule.id(), rule));
    reviews.forEach(
        (id, review) -> {
          review.follow(kept.get(id));
          if (!kept.containsKey(id) && reviews.remove(id, review)) {
            allowed.add(review.counts.allowedAlone.sum());
            rejected.add(review.counts.rejectedAlone.sum());
          }
        });
  }

  void review(Snapshot snapshot, long now) {
    for (Rule rule : snapshot.rules()) {
      RuleReview review = reviews.get(rule.id());
      if (review != null) {
        review.review(rule, now);
      }
    }
    busyKeys.age(now);
  }
}
