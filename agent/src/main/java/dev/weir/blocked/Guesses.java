package dev.weir.blocked;

import dev.weir.engine.Counters;
import dev.weir.limit.Counter;
import dev.weir.limit.Quota;
import dev.weir.net.Network;
import dev.weir.rule.Binding;
import dev.weir.rule.Rule;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.List;

/** The counts that a client may have under a rule, for one whom no JVM has noted. */
final class Guesses {
  private Guesses() {}

  /** {@code texts} are what the client's key may be under another rule than their own. */
  static List<BlockedKey> of(
      ClientQuery client,
      Collection<String> texts,
      Rule rule,
      Counters counters,
      Collection<String> endpoints) {
    List<BlockedKey> guesses = new ArrayList<>();
    boolean own = rule.id().equals(client.rule);
    for (String text : own ? Collections.singleton(client.key) : texts) {
      List<String> keys = new ArrayList<>(counters.spellings(rule, text));
      boolean isAddress = Network.tryParse(text) != null;
      if (own && rule.concurrency > 0) {
        keys.forEach(key -> guesses.add(guess(client, rule, "", "", key)));
      }
      for (Binding binding : rule.bindings(endpoints)) {
        for (boolean hasKey : new boolean[] {true, false}) {
          Quota[] quotas = binding.quotas(Counters.tier(rule, text, client.address()), hasKey);
          boolean closed = Arrays.stream(quotas).anyMatch(quota -> quota.capacity == 0);
          // A limit of 0 would refuse any guess, though the client may never call there.
          if (quotas.length == 0 || (closed && !own) || (!hasKey && !isAddress)) {
            continue;
          }
          Counter counter = quotas[0].counter;
          for (String key : closed || !hasKey ? keys.subList(0, 1) : keys) {
            guesses.add(guess(client, rule, counter.route, counter.by, key));
          }
        }
      }
    }
    return guesses;
  }

  private static BlockedKey guess(
      ClientQuery client, Rule rule, String route, String by, String key) {
    BlockedKey guess = BlockedKey.of(rule.id(), route, by, key);
    guess.address = client.address();
    return guess;
  }
}
