package dev.weir.engine;

import dev.weir.rule.Binding;
import dev.weir.rule.Rule;
import org.jspecify.annotations.Nullable;

/** One call's claim to be among those in flight under a rule's {@code concurrency}. */
final class Place {
  final Call call;
  final Rule rule;
  final String key;

  /** The same for all the calls that compete for the same places. */
  final String identity;

  boolean refused;

  // Set by InFlight while the place is held.
  volatile InFlight.@Nullable Holders among;
  @Nullable Place older;
  @Nullable Place newer;

  Place(Call call, Binding binding, String key, boolean hasKey) {
    this.call = call;
    this.rule = binding.rule();
    this.key = key;
    this.identity = binding.identity(hasKey) + key;
  }
}
