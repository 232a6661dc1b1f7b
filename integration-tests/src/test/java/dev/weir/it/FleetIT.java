package dev.weir.it;

import static dev.weir.it.harness.Request.get;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.it.harness.App;
import dev.weir.it.harness.Jdk;
import dev.weir.it.harness.Launch;
import dev.weir.it.harness.RedisServer;
import dev.weir.it.harness.Response;
import dev.weir.it.harness.Stacks;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Two JVMs under one limit, and what that costs Redis. */
class FleetIT {
  private static final int CLIENTS = 8;
  private static final String RULES =
      """
      app: shop
      store: %s
      data-dir: '%s'
      rules:
        - {uri: /fixed-window, limit: 50/365d}
        - {uri: /sliding-window, limit: %d/365d, algorithm: sliding-window}
        - {uri: /token-bucket, limit: 50/365d, algorithm: token-bucket}
        - {uri: /hot, limit: 1000/5s}
        - {uri: /leased, limit: 100000/min}
        - {id: each, uri: /several, limit: [100/h, 200/d]}
        - {id: all, uri: /several, limit: 300/h, by: global, algorithm: token-bucket}
        - {uri: /closed, limit: 1/365d}
      """;

  @TempDir private static Path data;
  @AutoClose private static RedisServer redis;
  @AutoClose private static App old;
  @AutoClose private static App recent;

  @BeforeAll
  static void start() throws IOException {
    redis = RedisServer.start();
    // A call that timed out on a busy machine would go uncounted. Reads of dynamic entries would be
    // counted.
    String rules =
        RULES.formatted("{url: '" + redis.url() + "', timeout: 5s, refresh: 1h}", data, 50);
    old = start(Jdk.JDK8, rules);
    recent = start(Jdk.JDK25, rules);
  }

  @ParameterizedTest
  @ValueSource(strings = {"/fixed-window", "/sliding-window", "/token-bucket"})
  void racingJvmsAdmitExactlyTheLimitOnRedis(String path) throws Exception {
    assertThat(admittedOf400(old, recent, path)).isEqualTo(50);
  }

  @Test
  void racingJvmsAdmitExactlyTheLimitOnAFile() throws Exception {
    // The longest sliding window that a file holds.
    String rules = RULES.formatted("file", data, 16);
    try (App first = start(Jdk.JDK8, rules);
        App second = start(Jdk.JDK25, rules)) {
      assertThat(admittedOf400(first, second, "/fixed-window")).isEqualTo(50);
      assertThat(admittedOf400(first, second, "/token-bucket")).isEqualTo(50);
      assertThat(admittedOf400(first, second, "/sliding-window")).isEqualTo(16);
    }
  }

  @Test
  @Timeout(120)
  void leasesKeepTheFleetJustUnderItsLimit() throws Exception {
    Map<Long, Integer> admittedByWindow = new ConcurrentHashMap<>();
    AtomicLong exhausted = new AtomicLong(Long.MAX_VALUE);
    race(
        old,
        recent,
        app -> {
          for (long window = 0; window <= exhausted.get(); ) {
            Response response = app.send(get("/hot"));
            window = Long.parseLong(response.header("X-RateLimit-Reset"));
            if (response.status() == 200) {
              admittedByWindow.merge(window, 1, Integer::sum);
            } else {
              exhausted.accumulateAndGet(window, Math::min);
            }
          }
          return 0;
        });
    assertThat(admittedByWindow.values()).allMatch(admitted -> admitted <= 1_000);
    assertThat(admittedByWindow.get(exhausted.get())).isGreaterThanOrEqualTo(980);
  }

  /** One client's calls cannot share a script call, so with no lease each would cost one. */
  @Test
  @Timeout(120)
  void leasesSaveFourRoundTripsInFive() throws IOException {
    long cost;
    // A key is hot only while its calls come fast, so a busy machine may need another go.
    do {
      long before = countingCalls();
      assertThat(recent.statuses(200, get("/leased"))).containsOnly(200);
      cost = countingCalls() - before;
    } while (cost > 40 && !Thread.currentThread().isInterrupted());
    assertThat(cost).isLessThanOrEqualTo(40);
  }

  @Test
  void unmatchedRequestMakesNoCallAndACheckpointMakesOne() throws Exception {
    long before = settledCalls();
    old.statuses(20, get("/unmatched"));
    assertThat(countingCalls()).isEqualTo(before);
    assertThat(old.statuses(20, get("/several"))).containsOnly(200);
    assertThat(countingCalls()).isEqualTo(before + 20);
  }

  @Test
  void floodFromABlockedClientCostsAboutOneCallASecond() throws Exception {
    assertThat(old.statuses(2, get("/closed"))).containsExactly(200, 429);
    long before = settledCalls();
    long start = System.nanoTime();
    while (NANOSECONDS.toSeconds(System.nanoTime() - start) < 3) {
      assertThat(old.statuses(20, get("/closed"))).containsOnly(429);
    }
    long seconds = NANOSECONDS.toSeconds(System.nanoTime() - start);
    assertThat(countingCalls() - before).isBetween(1L, seconds + 2);
  }

  /** Each counting script reads the clock once. The script that polls dynamic rules does not. */
  private static long countingCalls() {
    return redis.calls("time");
  }

  /** Those calls, once any leases of another test have gone back. */
  private static long settledCalls() throws InterruptedException {
    Thread.sleep(1_500);
    return countingCalls();
  }

  private static int admittedOf400(App first, App second, String path) throws Exception {
    return race(
        first,
        second,
        app -> {
          List<Integer> statuses = app.statuses(400 / CLIENTS, get(path));
          assertThat(statuses).isSubsetOf(200, 429);
          return Collections.frequency(statuses, 200);
        });
  }

  /** Runs half the clients against each app, and adds up their results. */
  private static int race(App first, App second, Client client) throws Exception {
    List<Callable<Integer>> clients = new ArrayList<>();
    for (int i = 0; i < CLIENTS; i++) {
      App app = i % 2 == 0 ? first : second;
      clients.add(() -> client.call(app));
    }
    ExecutorService threads = Executors.newFixedThreadPool(CLIENTS);
    try {
      int total = 0;
      for (Future<Integer> result : threads.invokeAll(clients)) {
        total += result.get();
      }
      return total;
    } finally {
      threads.shutdownNow();
    }
  }

  private static App start(Jdk jdk, String rules) throws IOException {
    return new Launch(Stacks.TOMCAT_8).on(jdk).rules(rules).start();
  }

  private interface Client {
    int call(App app) throws IOException;
  }
}
