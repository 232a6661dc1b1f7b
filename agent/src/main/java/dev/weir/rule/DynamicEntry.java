package dev.weir.rule;

import java.util.function.Consumer;

/** One entry of the dynamic layer, parsed. What it comes to depends on the layers beneath it. */
public final class DynamicEntry {
  public static final String ENABLED = "enabled";
  public static final String LOG_ENABLED = "log.enabled";
  public static final String OVERLOAD = "overload";
  public static final long NEVER = Long.MAX_VALUE;

  public final String field;

  /** In epoch milliseconds, or {@link #NEVER}. */
  public final long expiresAt;

  final boolean needsRule;
  private final Consumer<RuleMerge> effect;

  private DynamicEntry(
      String field, long expiresAt, boolean needsRule, Consumer<RuleMerge> effect) {
    this.field = field;
    this.expiresAt = expiresAt;
    this.needsRule = needsRule;
    this.effect = effect;
  }

  /** Makes a rule, or changes the one that has its id. */
  public static DynamicEntry rule(String field, Amendment amendment, long expiresAt) {
    return new DynamicEntry(field, expiresAt, false, layers -> layers.addDynamic(field, amendment));
  }

  /** Changes the rule that has its id. The amendment's target is not used. */
  public static DynamicEntry change(String field, Amendment amendment, long expiresAt) {
    return new DynamicEntry(field, expiresAt, true, layers -> layers.change(field, amendment));
  }

  /** {@code name} is {@link #ENABLED} or {@link #LOG_ENABLED}. */
  public static DynamicEntry toggle(String field, String name, boolean on) {
    return new DynamicEntry(field, NEVER, false, layers -> layers.toggle(name, on));
  }

  /** Sets the mode of overload protection, whatever the rules file says. */
  public static DynamicEntry overload(String field, Mode mode, long expiresAt) {
    return new DynamicEntry(field, expiresAt, false, layers -> layers.setOverloadMode(mode));
  }

  public static DynamicEntry invalid(String field, String problem) {
    return new DynamicEntry(field, NEVER, false, layers -> layers.skip(field, problem));
  }

  public boolean expired(long now) {
    return now >= expiresAt;
  }

  void layOver(RuleMerge layers) {
    effect.accept(layers);
  }
}
