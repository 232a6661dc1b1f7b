package dev.weir.runtime;

import dev.weir.base.Clock;
import dev.weir.base.Health;
import dev.weir.base.Log;
import dev.weir.config.LastGoodRules;
import dev.weir.config.RulesWatcher;
import dev.weir.engine.Engine;
import dev.weir.fleet.LocalNode;
import dev.weir.integration.Core;
import dev.weir.inventory.Inventory;
import dev.weir.rule.Config;
import dev.weir.rule.Mode;
import dev.weir.rule.snapshot.Snapshot;
import dev.weir.weave.Weaver;
import java.io.File;
import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.nio.file.Path;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * One running Weir. Classes are hooked from the start; the store and the engine wait for the first
 * valid file, whose settings they need.
 */
public final class Agent {
  private static final long POLL_MILLIS = 250;
  private static final long TICK_MILLIS = 1_000;
  static final long REVIEW_MILLIS = 2_000;

  private final Options options;
  private final Path file;
  private final File jar;
  private final boolean attached;
  private final Health health;
  private final Integrations integrations;
  private final Weaver weaver;
  private final Housekeeping housekeeping;

  /** Apart, since reading the dynamic entries may wait for Redis. */
  private final Housekeeping dynamicReads;

  private final Deque<Runnable> closers = new ConcurrentLinkedDeque<>();
  private final AtomicLong reloads = new AtomicLong();
  private final long started = Clock.SYSTEM.millis();
  private volatile @Nullable LiveRules running;
  private volatile Runnable endRefusedFileReport = () -> {};
  private volatile Runnable endRefusedFileMetrics = () -> {};

  private Agent(Options options, File jar, Health health, Weaver weaver, boolean attached) {
    this.attached = attached;
    this.integrations = new Integrations(health);
    this.options = options;
    this.file = options.rules();
    this.jar = jar;
    this.health = health;
    this.weaver = weaver;
    this.housekeeping = new Housekeeping("housekeeping", health);
    this.dynamicReads = new Housekeeping("dynamic-rules", health);
  }

  /** Starts Weir on a rules file, valid or not. Returns null if one already runs in this JVM. */
  static @Nullable Agent start(
      Options options, File jar, Instrumentation instrumentation, Log log, boolean attached)
      throws IOException, ReflectiveOperationException {
    Health health = new Health(log, Clock.SYSTEM);
    Weaver weaver = Weaver.connect(instrumentation, health);
    if (weaver == null) {
      return null;
    }
    Agent agent = new Agent(options, jar, health, weaver, attached);
    try {
      agent.watch();
    } catch (RuntimeException | Error e) {
      agent.halt();
      throw e;
    }
    return agent;
  }

  /** The rules in force, or null until a valid file has been read. */
  public @Nullable Snapshot rules() {
    LiveRules current = running;
    return current == null ? null : current.book.snapshot();
  }

  public Map<String, SortedSet<String>> wovenByKind() {
    return weaver.wovenByTitle();
  }

  public List<String> problems() {
    return health.problems();
  }

  /** Ends Weir's threads, lets every call through from now on, and restores the classes. */
  public void stop() {
    halt();
    health.log.close();
  }

  private void halt() {
    // First, so that no reload weaves a class after it is restored.
    housekeeping.stop();
    dynamicReads.stop();
    integrations.stop();
    weaver.stop();
    endRefusedFileMetrics();
    endRefusedFileReport();
    closers.descendingIterator().forEachRemaining(Runnable::run);
    health.log.info("Weir stopped");
  }

  private void watch() {
    LastGoodRules lastGood =
        options.strict ? null : new LastGoodRules(file, options.lastGoodDir, health);
    RulesWatcher watcher = new RulesWatcher(file, Clock.SYSTEM, health, lastGood, this::apply);
    // Whoever attaches is there to mend the file, and has asked for no other rules.
    if (attached) {
      watcher.loadNow();
    } else {
      watcher.loadNowOrCopy();
    }
    if (running == null) {
      // A later file then finds the hooks in place.
      integrations.hook(weaver);
      housekeeping.once(
          "console", () -> endRefusedFileMetrics = RefusedFileReport.serveMetrics(file, health));
      housekeeping.once(
          "fleet publisher",
          () -> endRefusedFileReport = RefusedFileReport.signal(file, started, health));
    }
    housekeeping.every(POLL_MILLIS, "rules watcher", watcher::poll);
    housekeeping.every(TICK_MILLIS, "health summary", health::tick);
  }

  private void apply(Config config) {
    LiveRules current = running;
    if (current == null) {
      // First, since the console needs that port.
      endRefusedFileMetrics();
      running = enforce(config);
      String version = Agent.class.getPackage().getImplementationVersion();
      String how = health.rulesFromCopy() ? " started on the last good copy of " : " started: ";
      health.log.info("Weir " + version + how + summary(config) + ", store " + config.store);
      endRefusedFileReport();
    } else {
      current.book.file(config);
      reloads.incrementAndGet();
      health.log.info("reloaded " + summary(config));
      current.startOnly.warnOfChanges(config);
    }
  }

  private void endRefusedFileReport() {
    Runnable end = endRefusedFileReport;
    endRefusedFileReport = () -> {};
    end.run();
  }

  private void endRefusedFileMetrics() {
    Runnable end = endRefusedFileMetrics;
    endRefusedFileMetrics = () -> {};
    end.run();
  }

  private LiveRules enforce(Config config) {
    Stores stores = new Stores(config, health, housekeeping);
    closers.add(stores::close);

    LiveRules rules = new LiveRules(config, stores, health);
    // A file is read before the app's first request. Redis could keep the app from starting.
    if (config.store.redis == null) {
      rules.readEntriesNow();
    }
    rules.followEntries(dynamicReads, housekeeping);

    Engine engine = rules.engine;
    Core core = integrations.start(weaver, rules, housekeeping);
    EarlyClasses early = new EarlyClasses(core.integrations, weaver);
    housekeeping.once("class loading", () -> early.initialise(jar, stores.redis != null));
    housekeeping.every(POLL_MILLIS, "framework classes", early::catchUp);
    TokenKeys keys = new TokenKeys(engine, core.requests.tokens, health);
    closers.add(keys::stop);
    rules.book.onChange(keys::follow);
    keys.follow();
    housekeeping.every(REVIEW_MILLIS, "rule review", engine::reviewRules);
    if (attached) {
      engine.noteAttached();
    }
    OverloadWatch overload = new OverloadWatch(engine, health);
    closers.add(overload::stop);
    rules.book.onChange(overload::follow);
    overload.follow();
    Inventory inventory = InventoryScanner.start(config, core, closers::add);
    LocalNode node =
        new LocalNode(
            engine,
            inventory,
            core.outbound.partners::list,
            weaver::wovenClasses,
            health,
            Clock.SYSTEM,
            started);
    closers.add(new Operations(config, rules, stores, node, reloads::get, health)::close);
    return rules;
  }

  private String summary(Config config) {
    int count = config.rules.size();
    String rules = count + (count == 1 ? " rule" : " rules");
    String overload =
        config.overloadMode() == Mode.OFF ? "" : ", overload " + config.overloadMode();
    return file + ", " + rules + overload + (config.enabled ? "" : " (off: enabled is false)");
  }
}
