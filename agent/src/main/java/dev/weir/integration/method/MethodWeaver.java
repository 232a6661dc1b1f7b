package dev.weir.integration.method;

import dev.weir.base.Health;
import dev.weir.reflect.Types;
import dev.weir.rule.Rule;
import dev.weir.rule.RuleSpec;
import dev.weir.rule.pattern.MethodPattern;
import dev.weir.rule.pattern.TargetPattern;
import dev.weir.rule.snapshot.Snapshot;
import dev.weir.weave.Weaver;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Keeps the woven methods in step with the rules. */
final class MethodWeaver {
  private final ReentrantLock aiming = new ReentrantLock();
  private final MethodCheckpoint checkpoint;
  private final Weaver weaver;
  private final Supplier<Snapshot> rules;
  private final Annotations annotations;
  private final AnnotatedRules annotatedRules;
  private final IdlePatterns idle;
  private final MethodFinder finder;
  private final MethodTransformer transformer;
  private volatile @Nullable Map<String, MethodPattern> aimedAt;

  private MethodWeaver(
      Weaver weaver,
      MethodCheckpoint checkpoint,
      Supplier<Snapshot> rules,
      Consumer<List<RuleSpec>> publisher,
      Health health) {
    this.weaver = weaver;
    this.checkpoint = checkpoint;
    this.rules = rules;
    this.annotations = new Annotations(health);
    this.annotatedRules = new AnnotatedRules(annotations, rules, publisher, health);
    this.idle = new IdlePatterns(health);
    this.finder = new MethodFinder(annotations, idle);
    this.transformer = new MethodTransformer(finder, checkpoint, weaver);
  }

  /** Starts limiting methods. Annotations go to {@code publisher}, to come back in the rules. */
  static MethodWeaver start(
      Weaver weaver,
      MethodCheckpoint checkpoint,
      Supplier<Snapshot> rules,
      Consumer<List<RuleSpec>> publisher,
      Health health) {
    MethodWeaver methods = new MethodWeaver(weaver, checkpoint, rules, publisher, health);
    weaver.handle(
        MethodAdvice.QUERY,
        checkpoint.health,
        (method, first, second, last) -> methods.query((String) method));
    weaver.handle(
        MethodAdvice.ENTER,
        checkpoint.health,
        (method, owner, arguments, last) ->
            checkpoint.enter((String) method, (Class<?>) owner, (Object[]) arguments));
    weaver.add(methods.transformer);
    methods.followRules();
    return methods;
  }

  /** Weaves what the rules newly name, and restores what they drop. Call whenever they change. */
  void followRules() {
    // A thread that only published annotations may be loading a class, so it must not wait here.
    Map<String, MethodPattern> before = aimedAt;
    if (before != null && patterns(rules.get(), new HashMap<>()).keySet().equals(before.keySet())) {
      return;
    }
    aiming.lock();
    try {
      aim();
    } finally {
      aiming.unlock();
    }
  }

  /** Publishes new annotations, and warns of rules that limit nothing. Call about once a second. */
  void review() {
    annotatedRules.refresh();
    idle.review();
    checkpoint.review();
  }

  /** Answers {@link MethodAdvice}'s first question, with every annotation seen so far in force. */
  private @Nullable Object query(String method) {
    annotatedRules.publishNew();
    return checkpoint.query(method);
  }

  private void aim() {
    Map<String, String> ruleIds = new HashMap<>();
    Map<String, MethodPattern> patterns = patterns(rules.get(), ruleIds);
    Map<String, MethodPattern> before = aimedAt;
    Map<String, MethodPattern> inForce = new HashMap<>(patterns);
    aimedAt = inForce;
    idle.follow(inForce, ruleIds);
    transformer.aimAt(new MethodTargets(patterns.values()));
    if (before != null) {
      patterns.keySet().removeAll(before.keySet());
    }
    patterns.values().forEach(this::refuseIfOffLimits);
    if (before == null || !patterns.isEmpty()) {
      MethodTargets added = new MethodTargets(patterns.values());
      weaver.retransform(type -> needsWeaving(type, added, before == null));
    }
    if (before != null) {
      restore(
          before.values().stream()
              .filter(pattern -> !inForce.containsKey(pattern.text) && !annotations.has(pattern))
              .collect(Collectors.toList()));
    }
  }

  /** A retransformation starts from the class's own code, so only the rules in force remain. */
  private void restore(List<MethodPattern> dropped) {
    if (!dropped.isEmpty()) {
      MethodTargets targets = new MethodTargets(dropped);
      // A class that could not be woven passes the transformer again, which ends its failure.
      weaver.retransform(
          type -> transformer.hasTouched(type.getName()) && !targets.on(hierarchy(type)).isEmpty());
    }
  }

  private static List<String> hierarchy(Class<?> type) {
    return Types.hierarchy(type).stream().map(Class::getName).collect(Collectors.toList());
  }

  /** The patterns by their text, but for annotations', which are woven as they are found. */
  private Map<String, MethodPattern> patterns(Snapshot snapshot, Map<String, String> ruleIds) {
    Map<String, MethodPattern> patterns = new HashMap<>();
    for (Rule rule : snapshot.methodRules()) {
      for (TargetPattern each : rule.spec.target.patterns) {
        if (!annotations.has((MethodPattern) each)) {
          patterns.put(each.text, (MethodPattern) each);
          ruleIds.putIfAbsent(each.text, rule.id());
        }
      }
    }
    return patterns;
  }

  private void refuseIfOffLimits(MethodPattern pattern) {
    if (OffLimits.named(pattern) != null) {
      idle.seen(pattern);
    }
    OffLimits.of(pattern).ifPresent(found -> idle.refused(pattern, found));
  }

  private void refuse(MethodPattern pattern, Class<?> type) {
    idle.seen(pattern);
    OffLimits.of(pattern, type).ifPresent(found -> idle.refused(pattern, found));
  }

  private boolean needsWeaving(Class<?> type, MethodTargets added, boolean findAnnotations) {
    String name = type.getName();
    ClassLoader loader = type.getClassLoader();
    if (loader == null || transformer.isOffLimits(name, loader)) {
      added.on(Collections.singleton(name)).forEach(pattern -> refuse(pattern, type));
      return false;
    }
    List<String> classes = hierarchy(type);
    boolean named = !added.on(classes).isEmpty();
    if (!named && !(findAnnotations && finder.seesApi(loader))) {
      return false;
    }
    try {
      byte[] classFile = Lineage.classFile(name, loader);
      return classFile == null
          ? named || finder.anyAnnotated(classes, loader)
          : !finder.find(name, classFile, loader, added).isEmpty();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
