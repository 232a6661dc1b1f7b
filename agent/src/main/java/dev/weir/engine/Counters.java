package dev.weir.engine;

import dev.weir.limit.Quota;
import dev.weir.net.IpAddress;
import dev.weir.rule.Binding;
import dev.weir.rule.Rule;
import dev.weir.store.Charge;
import dev.weir.store.Charges;
import dev.weir.store.Store;
import dev.weir.store.StoreException;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Lets an operator read and clear counts. A key is typed as its value or as its digest. */
public final class Counters {
  private final Engine engine;
  private final Store store;

  public Counters(Engine engine, Store store) {
    this.engine = engine;
    this.store = store;
  }

  /**
   * What the key has left of each quota that it has used, or of the rule's own if it has used none.
   * {@code endpoints} adds the routes that this JVM may not have served itself.
   *
   * @throws IllegalArgumentException if there is no such rule
   * @throws StoreException if the store cannot answer
   */
  public List<Charge> left(String ruleId, String typedKey, Collection<String> endpoints) {
    Rule rule = rule(ruleId);
    int tier = rule.tierIndex().ofTyped(typedKey);
    Map<String, Charge> asked = new LinkedHashMap<>();
    for (Binding binding : rule.bindings(endpoints)) {
      for (String key : spellings(rule, typedKey)) {
        for (boolean hasKey : new boolean[] {true, false}) {
          for (Quota quota : binding.quotas(tier, hasKey)) {
            asked.computeIfAbsent(
                quota.counter().identity() + key, count -> peek(rule, quota, key));
          }
        }
      }
    }
    List<Charge> used =
        asked.values().stream()
            .filter(charge -> charge.banned() || charge.remaining() < charge.quota().capacity())
            .collect(Collectors.toList());
    return used.isEmpty()
        ? asked.values().stream().limit(rule.rates().size()).collect(Collectors.toList())
        : used;
  }

  /** Clears the key, ban included, on all the rule's routes; or with no key, the whole rule. */
  public void unblock(String ruleId, @Nullable String typedKey) {
    Rule rule = rule(ruleId);
    if (typedKey == null) {
      store.unblock(ruleId, null);
    } else {
      spellings(rule, typedKey).forEach(key -> store.unblock(ruleId, key));
    }
  }

  private Charge peek(Rule rule, Quota quota, String key) {
    Charge charge =
        new Charges().add(quota, key).withBan(rule.banMillis(), false).placed(rule.local(), null);
    store.peek(charge);
    if (!charge.answered() || charge.denied()) {
      throw new StoreException("the store cannot be read now");
    }
    return charge;
  }

  /** The likeliest first, and a secret's value never, as what is looked up may be shown. */
  private Set<String> spellings(Rule rule, String typed) {
    Set<String> keys = new LinkedHashSet<>();
    if (rule.keyParts().isEmpty() || typed.isEmpty()) {
      keys.add(Keys.EVERYONE);
      return keys;
    }
    IpAddress address = IpAddress.parse(typed);
    if (address != null) {
      keys.add(engine.snapshot().identity().addressKey(address.toString()));
    }
    keys.add(rule.keyFormat().shown(typed));
    keys.addAll(rule.keyFormat().spellings(typed));
    return keys;
  }

  private Rule rule(String id) {
    return engine.snapshot().rules().stream()
        .filter(rule -> rule.id().equals(id))
        .findAny()
        .orElseThrow(
            () -> new IllegalArgumentException("no rule has this id; /api/rules lists them"));
  }
}
