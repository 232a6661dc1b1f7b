package dev.weir.redis.client;

import static dev.weir.redis.Connected.AMPLE;
import static dev.weir.redis.Connected.INCREMENT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.it.harness.Await;
import dev.weir.it.harness.RedisServer;
import dev.weir.redis.Connected;
import dev.weir.store.StoreException;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class RedisTest {
  @AutoClose private final RedisServer server = RedisServer.start();
  @AutoClose private final Connected client = new Connected(Connected.to(server.address()));
  private final Redis redis = client.redis;

  @Test
  void decodesAnswers() {
    Script echo = new Script("return {1, ARGV[1], {KEYS[1]}}");
    assertThat(redis.eval(echo, List.of("k"), List.of("库存"), AMPLE))
        .isEqualTo(List.of(1L, "库存", List.of("k")));
    assertThat(redis.eval(new Script("return nil"), List.of(), List.of(), AMPLE))
        .isEqualTo(List.of());
  }

  @Test
  void keepsTheOrderOfCallsAndSendsEachOnce() {
    server.cli("CONFIG", "RESETSTAT");
    redis.send(INCREMENT, List.of("k"), List.of());
    List<ScriptCall> replies =
        IntStream.range(0, 999)
            .mapToObj(i -> redis.start(INCREMENT, List.of("k"), List.of(), AMPLE))
            .toList();
    assertThat(replies.stream().map(ScriptCall::await))
        .containsExactlyElementsOf(LongStream.rangeClosed(2, 1000).boxed().toList());
    assertThat(server.scriptCalls()).isEqualTo(1000);
    assertThat(server.calls("eval")).isOne();
    assertThat(Arrays.stream(redis.latencies.counts()).sum()).isEqualTo(999);
  }

  @Test
  void aScriptFlushFailsNoCall() {
    client.increment("k");
    server.cli("SCRIPT", "FLUSH");
    assertThat(client.increment("k")).isEqualTo(2L);
  }

  @Test
  void aKeyOfTheWrongTypeFailsOnlyItsCall() {
    server.cli("HSET", "hash", "a", "b");
    ScriptCall bad = redis.start(INCREMENT, List.of("hash"), List.of(), AMPLE);
    assertThat(client.increment("k")).isEqualTo(1L);
    assertThatThrownBy(bad::await).hasMessageContaining("WRONGTYPE");
    assertThat(client.bed.log()).isEmpty();
  }

  @Test
  void aCallPastItsDeadlineIsNotSent() {
    assertThatThrownBy(() -> redis.eval(INCREMENT, List.of("k"), List.of(), 0))
        .isInstanceOf(StoreException.class);
    assertThat(client.increment("k")).isEqualTo(1L);
  }

  @Test
  void aFrozenServerIsNotWaitedForAndNothingIsSentTwice() {
    client.increment("k");
    server.freeze();
    long brief = Duration.ofMillis(200).toNanos();
    assertThatThrownBy(() -> redis.eval(INCREMENT, List.of("k"), List.of(), brief))
        .hasMessageContaining("no reply");
    assertThatThrownBy(() -> client.increment("refused")).hasMessageContaining("no reply");
    server.thaw();
    client.awaitWorking("other");
    assertThat(server.cli("GET", "k")).isIn("1", "2");
    assertThat(server.cli("EXISTS", "refused")).isEqualTo("0");
  }

  @Test
  void aReplyLostAfterTheScriptRanIsNotReplayed() {
    Script slow =
        new Script(
            """
            redis.call('INCR', KEYS[1])
            local stop = redis.call('TIME')[1] + 3
            while redis.call('TIME')[1] + 0 < stop do end
            """);
    assertThatThrownBy(() -> redis.eval(slow, List.of("k"), List.of(), AMPLE))
        .hasMessageContaining("no reply");
    client.awaitWorking("other");
    assertThat(server.cli("GET", "k")).isEqualTo("1");
  }

  @Test
  void anInterruptedCallerGetsItsAnswerAndStaysInterrupted() {
    Thread.currentThread().interrupt();
    assertThat(client.increment("k")).isEqualTo(1L);
    assertThat(Thread.interrupted()).isTrue();
  }

  @Test
  void reportsFaultsWithNoTraffic() {
    server.cli("CONFIG", "SET", "maxmemory", "1");
    client.awaitProblem("out of memory");
    assertThat(redis.<Long>control(jedis -> jedis.hlen("config"))).isZero();
    server.kill();
    client.awaitProblem("refused");
    server.restart();
    client.awaitHealthy();
    assertThat(server.cli("DBSIZE")).isEqualTo("0");
  }

  @Test
  void closeSendsWhatIsQueuedThenEndsItsThreadsAndSockets() {
    redis.control(jedis -> jedis.set("k", "1"));
    redis.send(INCREMENT, List.of("k"), List.of());
    redis.close();
    assertThat(server.cli("GET", "k")).isEqualTo("2");
    assertThat(Thread.getAllStackTraces().keySet())
        .noneMatch(thread -> thread.getName().startsWith("weir-redis"));
    Await.until(() -> server.cli("CLIENT", "LIST").lines().count() == 1, () -> "A socket is open");
    assertThatThrownBy(() -> client.increment("k")).hasMessageContaining("shut down");
  }
}
