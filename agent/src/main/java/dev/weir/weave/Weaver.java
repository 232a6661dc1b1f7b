package dev.weir.weave;

import dev.weir.base.Health;
import dev.weir.base.Layer;
import dev.weir.base.Threads;
import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Weir's hold on the JVM: the bridge, and the transformers that make classes call it. */
public final class Weaver {
  /** The sites below this are for callers of the bridge that have a number of their own. */
  private static final int FIRST_HOOK_SITE = 101;

  final Set<Hook> hooksInUse = ConcurrentHashMap.newKeySet();
  private final Instrumentation instrumentation;
  private final Dispatcher dispatcher;
  private final Transformers transformers;
  private final Health health;
  private final List<Hook> numbered = new CopyOnWriteArrayList<>();
  private final List<WeaveFailures> failures = new CopyOnWriteArrayList<>();
  private final Map<String, Set<String>> woven = new ConcurrentHashMap<>();
  private final CopyOnWriteArrayList<String> titles = new CopyOnWriteArrayList<>();
  private final FutureTask<?> warmUp = new FutureTask<>(AdviceWriter::warmUp, true);
  private volatile boolean stopped;

  private Weaver(Instrumentation instrumentation, Dispatcher dispatcher, Health health) {
    this.instrumentation = instrumentation;
    this.dispatcher = dispatcher;
    this.health = health;
    this.transformers = new Transformers(instrumentation, health);
  }

  /**
   * Takes hold of the JVM, and prepares for {@link #hook} on another thread. That is half the work
   * of starting, and the caller can read the rules meanwhile.
   *
   * @return null if another Weir already runs in this JVM
   */
  public static @Nullable Weaver connect(Instrumentation instrumentation, Health health)
      throws IOException, ReflectiveOperationException {
    BridgeInstaller.install(instrumentation);
    Dispatcher dispatcher = new Dispatcher();
    Weaver weaver = new Weaver(instrumentation, dispatcher, health);
    Threads.daemon("start", weaver.warmUp).start();
    if (!dispatcher.connect()) {
      weaver.awaitWarmUp();
      return null;
    }
    return weaver;
  }

  /**
   * Hooks the classes that are loaded and those to come. Calls pass until their hook is handled.
   * Call it before any other weaving.
   *
   * @param listener hears the name of every such class, in the middle of its loading
   */
  public void hook(List<Hook> hooks, Consumer<String> listener) {
    awaitWarmUp();
    HookTransformer transformer =
        new HookTransformer(this, hooks, listener, failures("weave"), "it is left unchanged");
    add(transformer);
    for (Class<?> type : loadedClasses()) {
      listener.accept(type.getName());
    }
    retransform(transformer.finder::anyIn);
  }

  private void awaitWarmUp() {
    try {
      warmUp.get();
    } catch (ExecutionException e) {
      throw new IllegalStateException("cannot prepare to weave: " + e.getCause(), e);
    } catch (InterruptedException e) {
      // This thread does the work itself, as weaving must not begin before it is done.
      AdviceWriter.warmUp();
      Thread.currentThread().interrupt();
    }
  }

  /** Adds hooks that not every JVM needs. A failure to weave them goes to the layer. */
  public void hookLater(List<Hook> hooks, String layer, String meanwhile) {
    HookTransformer transformer =
        new HookTransformer(this, hooks, name -> {}, failures(layer), meanwhile);
    add(transformer);
    retransform(transformer.finder::anyIn);
  }

  /** The same for hooks that come and go. Nothing is woven yet. */
  public RemovableHooks removable(List<Hook> hooks, String layer, String meanwhile) {
    return new RemovableHooks(this, transformers, hooks, layer, meanwhile);
  }

  /** Gives a hook its callback. If that throws, the method runs and the layer fails. */
  public void handle(Hook hook, Layer layer, Hook.Callback callback) {
    handle(hook, layer, "requests pass unchecked", callback);
  }

  /** {@code meanwhile} says what follows from a failure. */
  public void handle(Hook hook, Layer layer, String meanwhile, Hook.Callback callback) {
    dispatcher.handle(siteOf(hook), layer, meanwhile, callback);
  }

  /** The same for code that calls the bridge by itself, with a number of 100 or less. */
  public void handle(int site, Layer layer, Hook.Callback callback) {
    dispatcher.handle(site, layer, "calls pass unchecked", callback);
  }

  /** Shows the transformer each class from now on. What it changes is restored at {@link #stop}. */
  public void add(Transformer transformer) {
    transformers.add(transformer);
  }

  /** Passes the chosen classes, of those that are loaded, through the transformers again. */
  public void retransform(Predicate<Class<?>> chosen) {
    transformers.retransform(chosen);
  }

  /** Lets Weir alone reflect on these packages of the module that has this class. */
  public void open(Class<?> inModule, String... packages) {
    try {
      for (String each : packages) {
        BridgeInstaller.open(instrumentation, inModule, each);
      }
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("cannot open the module of " + inModule.getName(), e);
    }
  }

  public Class<?>[] loadedClasses() {
    return instrumentation.getAllLoadedClasses();
  }

  /** Where a transformer reports the classes that it cannot change. */
  public WeaveFailures failures(String layer) {
    WeaveFailures reported = new WeaveFailures(layer, health);
    failures.add(reported);
    return reported;
  }

  /** The names of the classes woven so far under this title. It is live, and can be added to. */
  public Set<String> woven(String title) {
    Set<String> fresh = ConcurrentHashMap.newKeySet();
    Set<String> known = woven.putIfAbsent(title, fresh);
    titles.addIfAbsent(title);
    return known != null ? known : fresh;
  }

  /** The woven classes by title. Those of hooks with an empty title are not listed. */
  public Map<String, SortedSet<String>> wovenByTitle() {
    Map<String, SortedSet<String>> byTitle = new LinkedHashMap<>();
    titles.forEach(title -> byTitle.put(title, new TreeSet<>(woven(title))));
    byTitle.remove("");
    byTitle.values().removeIf(Set::isEmpty);
    return byTitle;
  }

  /** Whether any class has had this hook woven into it. */
  public boolean hasWoven(Hook hook) {
    return hooksInUse.contains(hook);
  }

  /** The names of all the classes that Weir has changed. */
  public SortedSet<String> wovenClasses() {
    return transformers.changed();
  }

  /** Ends the alarms whose cause has gone. */
  public void review() {
    failures.forEach(WeaveFailures::review);
    transformers.review();
  }

  /** Lets every call through, and restores the classes. Calls in flight end as they began. */
  public void stop() {
    stopped = true;
    dispatcher.disconnect();
    transformers.undo();
  }

  /** For what Weir has left in the application's objects, which a stop cannot restore. */
  public boolean isStopped() {
    return stopped;
  }

  synchronized int siteOf(Hook hook) {
    if (!numbered.contains(hook)) {
      numbered.add(hook);
    }
    return FIRST_HOOK_SITE + numbered.indexOf(hook);
  }
}
