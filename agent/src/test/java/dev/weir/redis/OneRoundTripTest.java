package dev.weir.redis;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.it.harness.Await;
import dev.weir.it.harness.DelayingProxy;
import dev.weir.limit.Algorithm;
import dev.weir.store.Charge;
import dev.weir.store.Charges;
import dev.weir.store.Charging;
import dev.weir.store.Store;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** On every shape of Redis, a decision is exact and costs one round trip. */
class OneRoundTripTest {
  private static final int CALLERS = 8;

  /** On a Cluster of three, one rule for each master. */
  private static final List<String> RULES = List.of("a", "b", "c");

  @AutoClose("shutdownNow")
  private final ExecutorService threads = Executors.newFixedThreadPool(CALLERS);

  @ParameterizedTest
  @EnumSource
  void onEveryShape(Deployment.Shape shape, @TempDir Path folder) throws Exception {
    try (Deployment servers = new Deployment(shape, folder);
        Connected client = new Connected(servers.settings.timeoutMillis(60_000))) {
      client.awaitWorking("k");
      Store store = client.store();
      everyCallIsSentWhileNoReplyHasCome(servers, store);
      servers.proxies.forEach(proxy -> proxy.delay(Duration.ofMillis(31)));
      racingCallsUnderSeveralRulesGetExactlyTheLimit(store);
      racingCallsUnderOneRuleGetExactlyTheLimitOfTheirKey(store);
      assertThat(client.bed.log()).noneMatch(line -> line.contains("CROSSSLOT"));
    }
  }

  private void everyCallIsSentWhileNoReplyHasCome(Deployment servers, Store store)
      throws Exception {
    // Behind a proxy, each shard has to learn the script.
    IntStream.range(0, 8).forEach(n -> Charging.take(store, underAllRules("warm" + n)));
    servers.proxies.forEach(DelayingProxy::hold);
    List<Future<Charges>> decisions = new ArrayList<>();
    while (decisions.size() < CALLERS) {
      Charges charges = underAllRules("held" + decisions.size());
      decisions.add(threads.submit(() -> Charging.take(store, charges), charges));
      Await.until(
          () -> servers.count("*:held?") == (long) RULES.size() * decisions.size(),
          () -> "Call " + decisions.size() + " waits for an earlier reply");
    }
    assertThat(decisions).noneMatch(Future::isDone);
    long sent = servers.scriptCalls();
    servers.proxies.forEach(DelayingProxy::release);
    for (Future<Charges> decision : decisions) {
      Charges charges = decision.get();
      assertThat(IntStream.range(0, RULES.size()).mapToObj(charges::get))
          .allMatch(charge -> charge.answer().permits == 1);
    }
    assertThat(servers.scriptCalls()).as("no second trip").isEqualTo(sent);
  }

  private void racingCallsUnderSeveralRulesGetExactlyTheLimit(Store store) throws Exception {
    assertThat(admitted(48, call -> Charging.take(store, underAllRules("one")))).isEqualTo(10);
    for (String rule : List.of("a", "c")) {
      Charge wide = Charge.of(Connected.quota(rule, Algorithm.SLIDING_WINDOW, 100), "one");
      store.peek(wide);
      assertThat(wide.answer().remaining).as("refused calls cost %s nothing", rule).isEqualTo(90);
    }
  }

  /** Such calls share a script call on one server, which a proxy would send to the wrong shard. */
  private void racingCallsUnderOneRuleGetExactlyTheLimitOfTheirKey(Store store) throws Exception {
    int admitted =
        admitted(
            160,
            call -> {
              Charges charges = new Charges(null);
              Charging.add(
                  charges, Connected.quota("plain", Algorithm.FIXED_WINDOW, 2), "key" + call % 11);
              return Charging.take(store, charges);
            });
    assertThat(admitted).isEqualTo(2 * 11);
  }

  private int admitted(int calls, IntPredicate take) throws Exception {
    List<Callable<Boolean>> all =
        IntStream.range(0, calls).<Callable<Boolean>>mapToObj(n -> () -> take.test(n)).toList();
    int admitted = 0;
    for (Future<Boolean> passed : threads.invokeAll(all)) {
      admitted += passed.get() ? 1 : 0;
    }
    return admitted;
  }

  private static Charges underAllRules(String key) {
    Charges charges = new Charges(null);
    for (String rule : RULES) {
      Charging.add(
          charges,
          Connected.quota(rule, Algorithm.SLIDING_WINDOW, rule.equals("b") ? 10 : 100),
          key,
          Charging.group(RULES.indexOf(rule), false));
    }
    return charges;
  }
}
