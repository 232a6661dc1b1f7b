package dev.weir.rule;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;

/** What a dynamic entry does to a rule: the fields that it sets, clears and adds to. */
public final class Amendment {
  /** Among the cleared names, it stands for every field that the merged rule has no use for. */
  public static final String UNUSED = "unused";

  final RuleSpec spec;
  private final Collection<String> cleared;
  private final List<Tier> moreOverrides;

  public Amendment(RuleSpec spec, Collection<String> cleared, List<Tier> moreOverrides) {
    this.spec = spec.from(RuleSource.DYNAMIC);
    this.cleared = cleared;
    this.moreOverrides = moreOverrides;
  }

  RuleSpec over(RuleSpec earlier) {
    RuleSpec merged = earlier.without(field -> cleared.contains(field.name)).under(spec);
    if (!moreOverrides.isEmpty()) {
      List<Tier> tiers = new ArrayList<>(moreOverrides);
      tiers.addAll(merged.get(Field.OVERRIDES, Collections.emptyList()));
      merged = merged.with(Field.OVERRIDES, tiers);
    }
    return cleared.contains(UNUSED) ? merged.without(RuleCheck.useless(merged)::contains) : merged;
  }
}
