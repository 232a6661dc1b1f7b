package dev.weir.runtime;

import dev.weir.base.Clock;
import dev.weir.base.Health;
import dev.weir.config.dynamic.DynamicEntries;
import dev.weir.config.dynamic.DynamicRules;
import dev.weir.engine.Engine;
import dev.weir.rule.Config;

/** An engine and the rules that feed it, as an agent and a console by itself both need them. */
final class LiveRules {
  private static final long EXPIRY_MILLIS = 250;

  final Engine engine;
  final RuleBook book;
  final DynamicRules dynamic;
  final StartOnlySettings startOnly;

  private final DynamicPoll poll;
  private final RuleWarnings warnings;

  /** Puts the file's rules in force. The dynamic entries are not read yet. */
  LiveRules(Config config, Stores stores, Health health) {
    engine = new Engine(stores.store, Clock.SYSTEM, health);
    DynamicEntries entries = stores.dynamicEntries;
    // An entry must end on every JVM at once, whatever their own clocks say.
    Clock shared = () -> Clock.SYSTEM.millis() + entries.skewMillis();
    book = new RuleBook(engine, config.store, shared, health);
    book.file(config);
    dynamic = new DynamicRules(entries, book, shared, health);
    poll = new DynamicPoll(dynamic, config.store.refreshMillis, Clock.SYSTEM);
    startOnly = new StartOnlySettings(config, health);
    warnings = new RuleWarnings(health);
    warnings.review(engine.snapshot());
  }

  /** On the caller's thread, which may wait for Redis. */
  void readEntriesNow() {
    poll.run();
  }

  /** Reads the dynamic entries from now on, takes out those that expire, and warns. */
  void followEntries(Housekeeping reads, Housekeeping expiry) {
    reads.every(poll.tickMillis(), "dynamic rules reader", poll);
    expiry.every(EXPIRY_MILLIS, "dynamic rules expiry", book::expire);
    expiry.every(EXPIRY_MILLIS, "rule warnings", () -> warnings.review(engine.snapshot()));
  }
}
