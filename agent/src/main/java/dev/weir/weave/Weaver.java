package dev.weir.weave;

import dev.weir.base.Clock;
import dev.weir.base.Health;
import dev.weir.integration.MissingHooks;
import dev.weir.integration.api.ApiCheckpoint;
import dev.weir.integration.method.MethodCheckpoint;
import dev.weir.integration.method.MethodWeaver;
import dev.weir.integration.servlet.Deployments;
import dev.weir.integration.servlet.LifecycleTransformer;
import dev.weir.integration.servlet.ServletCheckpoints;
import dev.weir.rule.RuleSpec;
import dev.weir.rule.snapshot.Snapshot;
import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Weir's hold on the JVM: the bridge, and the transformers that make classes call it. */
public final class Weaver {
  private final Instrumentation instrumentation;
  private final Dispatcher dispatcher;
  private final Transformers transformers;
  private final Retransformer retransformer;
  private final AdviceWriter writer;
  private final WovenClasses woven;
  private final MissingHooks missing;
  private final List<WeaveFailures> failures = new CopyOnWriteArrayList<>();
  private final Health health;

  private Weaver(
      Instrumentation instrumentation,
      Dispatcher dispatcher,
      AdviceWriter writer,
      WovenClasses woven,
      MissingHooks missing,
      Health health) {
    this.missing = missing;
    this.instrumentation = instrumentation;
    this.woven = woven;
    this.writer = writer;
    this.health = health;
    this.dispatcher = dispatcher;
    this.transformers = new Transformers(instrumentation);
    this.retransformer = new Retransformer(instrumentation, health);
  }

  /**
   * Hooks the classes that are loaded and those to come. Their calls pass until {@link #sendTo}.
   *
   * @return null if another Weir already runs in this JVM
   */
  public static @Nullable Weaver install(Instrumentation instrumentation, Health health)
      throws IOException, ReflectiveOperationException {
    BridgeInstaller.install(instrumentation);
    AdviceWriter writer = new AdviceWriter();
    WovenClasses woven = new WovenClasses();
    MissingHooks missing = new MissingHooks(woven, health, Clock.SYSTEM);
    HookTransformer transformer = new HookTransformer(writer, woven, missing, health);
    Dispatcher dispatcher = new Dispatcher(missing);
    if (!dispatcher.connect()) {
      return null;
    }
    Weaver weaver = new Weaver(instrumentation, dispatcher, writer, woven, missing, health);
    weaver.failures.add(transformer.failures());
    weaver.transformers.add(transformer);
    for (Class<?> type : instrumentation.getAllLoadedClasses()) {
      missing.see(type.getName().replace('.', '/'));
    }
    weaver.retransformer.retransform(LoadedHooks::anyIn);
    return weaver;
  }

  /** Sends hooked calls to these checkpoints. */
  public void sendTo(ServletCheckpoints checkpoints) {
    dispatcher.sendTo(checkpoints);
  }

  /** Sends the Java API's calls to this checkpoint. */
  public void sendTo(ApiCheckpoint api) {
    dispatcher.sendTo(api);
  }

  /** Tells of the web applications that run now, and of those that start or stop later. */
  public void announceAppsTo(Deployments deployments) {
    dispatcher.sendTo(deployments);
    LifecycleTransformer transformer = new LifecycleTransformer(writer, health);
    failures.add(transformer.failures());
    transformers.add(transformer);
    retransformer.retransform(LifecycleTransformer::changes);
    deployments.findAmong(instrumentation.getAllLoadedClasses());
  }

  /** Starts limiting methods. Annotations go to {@code publisher}, to come back in the rules. */
  public MethodWeaver weaveMethods(
      MethodCheckpoint checkpoint, Supplier<Snapshot> rules, Consumer<List<RuleSpec>> publisher) {
    MethodWeaver methods =
        new MethodWeaver(checkpoint, rules, publisher, writer, retransformer, woven, health);
    dispatcher.sendTo(methods);
    transformers.add(methods.transformer());
    methods.followRules();
    return methods;
  }

  /** Warns of rules that no hook can check, and ends the alarms whose cause has gone. */
  public void review(Snapshot rules) {
    missing.review(rules, dispatcher.missesLogins());
    failures.forEach(WeaveFailures::review);
    retransformer.review();
  }

  /** The names of the classes that Weir has changed. */
  public SortedSet<String> wovenClasses() {
    return transformers.changed();
  }

  /** The same names, under a title for each kind. */
  public Map<String, SortedSet<String>> wovenByKind() {
    return woven.byTitle();
  }

  /** Lets every call through, and restores the classes. Calls in flight end as they began. */
  public void stop() {
    dispatcher.disconnect();
    transformers.undo(retransformer);
  }
}
