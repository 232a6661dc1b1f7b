package dev.weir.redis.client;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.assignableTo;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static dev.weir.redis.Connected.AMPLE;
import static dev.weir.redis.Connected.INCREMENT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.weir.it.harness.Await;
import dev.weir.it.harness.RedisServer;
import dev.weir.limit.Algorithm;
import dev.weir.redis.Connected;
import dev.weir.redis.RedisStore;
import dev.weir.store.Charges;
import dev.weir.store.Charging;
import dev.weir.store.Store;
import dev.weir.store.StoreException;
import dev.weir.store.remote.Leases;
import dev.weir.store.remote.RememberedRejections;
import dev.weir.store.remote.SharedStore;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.Lock;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Nothing that befalls a thread, the app's or Weir's, ends limiting on Redis. */
class BadDayTest {
  @AutoClose private final RedisServer server = RedisServer.start();

  @AutoClose
  private final Connected client =
      new Connected(Connected.to(server.address()).timeoutMillis(20_000));

  @Test
  void anErrorWhileWritingFailsItsCallAtOnceAndNoLaterOne() {
    List<String> fatal =
        Connected.argumentsThat(
            () -> {
              throw new OutOfMemoryError("injected");
            });
    assertThatThrownBy(() -> client.redis.eval(INCREMENT, List.of("k"), fatal, AMPLE))
        .hasMessageContaining("OutOfMemoryError");
    client.awaitWorking("k");
    client.awaitHealthy();
  }

  @Test
  void anErrorWhileReadingAndAnotherWhileReportingItAreSurvived() {
    CompletableFuture<String> failed = new CompletableFuture<>();
    client.redis.submit(
        new QueuedCall(INCREMENT, List.of("k"), List.of(), AMPLE) {
          @Override
          void succeed(Object answer) {
            throw new StackOverflowError("injected");
          }

          @Override
          void fail(String cause) {
            failed.complete(cause);
            throw new OutOfMemoryError("injected");
          }
        });
    assertThat(failed.join()).contains("StackOverflowError");
    client.awaitWorking("k");
    client.awaitHealthy();
  }

  @Test
  void interruptingEveryThreadStopsNeitherCallsNorAlarms() {
    client.increment("k");
    Thread.getAllStackTraces().keySet().stream()
        .filter(thread -> thread.getName().startsWith("weir-redis"))
        .forEach(Thread::interrupt);
    assertThat(client.increment("k")).isEqualTo(2L);
    server.kill();
    client.awaitProblem("refused");
    server.restart();
    client.awaitHealthy();
  }

  @Test
  void aStackThatOverflowsAtEachStepOfATakeKeepsNothing() throws InterruptedException {
    Store store = client.store();
    assertThat(take(store, "warm", 1)).isTrue();
    int[] overflows = {0};
    Thread deep = new Thread(null, () -> takeOnTheWayUp(store, overflows), "deep", 200_000);
    deep.start();
    deep.join();
    assertThat(overflows[0]).isGreaterThan(1);
    assertThat(List.of(take(store, "a", 1), take(store, "a", 1))).containsExactly(true, false);
    client.awaitHealthy();
  }

  @Test
  void aLullBetweenForbiddenCallsIsNoRecovery() {
    Store store = client.store();
    server.cli("ACL", "SETUSER", "default", "-eval", "-evalsha");
    assertThat(take(store, "a", 0)).isTrue();
    long probes = server.calls("set");
    Await.until(() -> server.calls("set") >= probes + 4, () -> "Weir has stopped probing");
    assertThat(client.bed.health.problems())
        .singleElement()
        .asString()
        .startsWith("redis: calls go through unlimited")
        .contains("NOPERM");
    server.cli("ACL", "SETUSER", "default", "+@all");
    assertThat(take(store, "a", 0)).isFalse();
    client.awaitHealthy();
  }

  @ParameterizedTest
  @ValueSource(strings = {"-@scripting", "-time"})
  void withNoCallsAnAclsAlarmLastsJustAsLongAsItsCause(String forbidden) {
    server.cli("ACL", "SETUSER", "default", forbidden);
    Script timed = new Script("return redis.call('TIME')");
    ScriptCall reply = client.redis.start(timed, List.of("k"), List.of(), AMPLE);
    assertThatThrownBy(reply::await).isInstanceOf(StoreException.class);
    long aMinuteOn = System.nanoTime() + Duration.ofMinutes(1).toNanos();
    Refusals refusals = reply.node.refusals;
    Await.until(() -> refusals.mayRecur(aMinuteOn), () -> "The alarm would end in a minute");

    server.cli("ACL", "SETUSER", "default", "+@all");
    Await.until(() -> !refusals.mayRecur(aMinuteOn - AMPLE), () -> "The cure goes unnoticed");
    assertThat(server.cli("DBSIZE")).isEqualTo("0");
  }

  @Test
  void aCleanUpEndsTheAlarmForAForeignKeyOnlyOnceItHasGone() {
    Store store = client.store();
    take(store, "a", 1);
    String key = server.cli("KEYS", "rl:app:*");
    server.cli("DEL", key);
    server.cli("RPUSH", key, "foreign");
    take(store, "a", 1);
    store.cleanUp();
    assertThat(client.bed.health.problems()).singleElement().asString().contains("WRONGTYPE");
    server.cli("DEL", key);
    store.cleanUp();
    assertThat(client.bed.health.problems()).isEmpty();
  }

  @Test
  void aFullQueueRefusesAtOnceAndEmptiesAgain() {
    CompletableFuture<Object> held = new CompletableFuture<>();
    CompletableFuture<Object> filled = new CompletableFuture<>();
    client.redis.send(
        INCREMENT,
        List.of("other"),
        Connected.argumentsThat(
            () -> {
              held.complete(true);
              filled.join();
            }));
    held.join();
    IntStream.range(0, CallQueue.CAPACITY)
        .forEach(n -> client.redis.start(INCREMENT, List.of("k"), List.of(), AMPLE));
    assertThatThrownBy(() -> client.increment("k")).hasMessageContaining("waiting already");
    filled.complete(true);
    Await.until(
        () -> server.cli("GET", "k").equals("" + CallQueue.CAPACITY), () -> server.cli("GET", "k"));
    assertThat(client.increment("k")).isEqualTo(CallQueue.CAPACITY + 1L);
  }

  /** A virtual thread that is next for a lock may never get a carrier, and then nobody gets it. */
  @Test
  void noCallPassesThroughALockThatQueuesItsWaiters() {
    noClasses()
        .should()
        .dependOnClassesThat(assignableTo(Lock.class).or(assignableTo(BlockingQueue.class)))
        .check(
            new ClassFileImporter()
                .importClasses(
                    SharedStore.class,
                    RememberedRejections.class,
                    Leases.class,
                    RedisStore.class,
                    Redis.class,
                    SlotMap.class,
                    Master.class,
                    CallQueue.class,
                    Pipeline.class,
                    ScriptCall.class));
  }

  /** Takes at every depth from the end of the stack up, until a take has room to be answered. */
  private static boolean takeOnTheWayUp(Store store, int[] overflows) {
    try {
      if (takeOnTheWayUp(store, overflows)) {
        return true;
      }
    } catch (StackOverflowError end) {
      overflows[0]++;
    }
    Charges charges = new Charges(null);
    Charging.add(charges, Connected.quota("r", Algorithm.FIXED_WINDOW, 1_000_000), "deep");
    Charging.take(store, charges);
    return charges.get(0).answer().given();
  }

  private static boolean take(Store store, String key, int limit) {
    Charges charges = new Charges(null);
    Charging.add(charges, Connected.quota("r", Algorithm.FIXED_WINDOW, limit), key);
    return Charging.take(store, charges);
  }
}
