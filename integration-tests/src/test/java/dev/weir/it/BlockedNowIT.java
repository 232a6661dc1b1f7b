package dev.weir.it;

import static dev.weir.it.harness.Eventually.eventually;
import static dev.weir.it.harness.Request.get;
import static dev.weir.it.harness.Watched.holds;
import static dev.weir.it.harness.Watched.unseen;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import dev.weir.it.harness.RedisServer;
import dev.weir.it.harness.Request;
import dev.weir.it.harness.Response;
import dev.weir.it.harness.Watched;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Who is blocked now, and what unblocking achieves, in each store. The block log is off. */
@Tag("slow")
class BlockedNowIT {
  private static final String RULES =
      """
      data-dir: '%s'
      store: %s
      block-log: {enabled: false}
      rules:
        - {id: login, uri: /login/*, by: 'query:name', key-ignore-case: true, limit: 1/365d, ban: 1d}
        - {id: user, uri: /report, by: user, limit: 1/365d}
        - {id: address, uri: /report, by: ip, at: handler, limit: 1/365d}
        - {id: pair, uri: /pair/*, by: ['header:A', 'header:B'], limit: 1/365d}
        - {id: closed, uri: /closed/*, limit: 0/d}
        - {id: crowd, uri: /do/end, concurrency: 1}
        - {id: trial, uri: /trial/*, limit: 1/365d, ban: 1h, mode: %s}
      """;

  @TempDir Path folder;
  @AutoClose private final RedisServer redis = RedisServer.start();

  @ParameterizedTest
  @ValueSource(strings = {"memory", "file", "redis"})
  void inEachStore(String type) throws Exception {
    try (Watched jvm = Watched.start(rules(type, "shadow"))) {
      assertThat(jvm.blocked("").toString()).isEqualTo("{\"blocked\":[],\"unseen\":[]}");
      aBanIsFoundByItsSecretKeyOrItsAddress(jvm);
      aSecondRuleIsNamed(jvm);
      aLongKeyOfSeveralPartsIsFreed(jvm);
      aLimitOfZeroFreesNobody(jvm);
      concurrencyHoldsUntilACallEnds(jvm);
      shadowBansNobodyAndKeepsARealBan(jvm, type);
    }
  }

  @Test
  void aFileIsSharedByItsJvmsAndOutlivesThem() throws IOException {
    String rules =
        rules("file", "enforce") + "  - {id: own, uri: /own/*, limit: 1/365d, store: memory}";
    try (Watched other = Watched.start(rules)) {
      try (Watched killed = Watched.start(rules)) {
        killed.app().statuses(2, get("/trial/a"));
        killed.app().statuses(2, get("/own/a"));
        eventually(
            () ->
                assertThat(holds(other.blocked("")))
                    .containsExactly("trial 127.0.0.1 ban", "own 127.0.0.1 rate"));
        assertThat(holds(other.unblock("rule=own&key=127.0.0.1")))
            .containsExactly("trial 127.0.0.1 ban");
        assertThat(killed.app().statuses(2, get("/own/a"))).containsExactly(200, 429);
      }
      eventually(() -> assertThat(holds(other.blocked(""))).containsExactly("trial 127.0.0.1 ban"));
    }
  }

  @Test
  void aFloodCutsTheListButHidesNeitherABanNorASearch() throws IOException {
    try (Watched jvm =
        Watched.start(rules("redis", "enforce") + "  - {id: wide, uri: /wide/*, limit: 1/365d}")) {
      for (int i = 0; i < 520; i++) {
        jvm.app().statuses(2, get("/wide/a").from("10.0." + i / 256 + "." + i % 256));
      }
      jvm.app().statuses(2, get("/trial/a"));

      JsonObject all = jvm.blocked("");
      assertThat(holds(all)).hasSizeLessThanOrEqualTo(200).startsWith("trial 127.0.0.1 ban");
      assertThat(unseen(all)).anyMatch(line -> line.startsWith("More clients are blocked"));
      assertThat(holds(jvm.blocked("q=10.0.2.7"))).containsExactly("wide 10.0.2.7 rate");

      redis.cli("EVAL", "for i = 1, 100000 do redis.call('SET', 'other' .. i, 1) end", "0");
      long scans = redis.calls("scan");
      jvm.blocked("");
      assertThat(redis.calls("scan", "keys") - scans).isLessThanOrEqualTo(5);
    }
  }

  @Test
  void aSecretKeyNeverTravelsToRedis() throws IOException {
    try (Watched jvm = Watched.start(rules("redis", "enforce"))) {
      redis.cli("CONFIG", "SET", "slowlog-max-len", "100000");
      redis.cli("CONFIG", "SET", "slowlog-log-slower-than", "0");
      assertThat(jvm.app().statuses(2, get("/login/a?name=s3cret"))).containsExactly(200, 429);

      assertThat(holds(jvm.blocked("rule=login&key=s3cret"))).hasSize(1);
      jvm.api().get("/api/counters?rule=login&key=s3cret");
      jvm.free("rule=login&key=s3cret");

      assertThat(redis.cli("SLOWLOG", "GET", "100000")).contains("SCAN").doesNotContain("s3cret");
    }
  }

  private static void aBanIsFoundByItsSecretKeyOrItsAddress(Watched jvm) throws IOException {
    Request guess = get("/login/a?name=bob").from("2001:db8::1");
    assertThat(jvm.app().statuses(2, guess)).containsExactly(200, 429);

    for (String text : List.of("", "BOB", "2001:DB8:0::1")) {
      JsonObject answer = jvm.blocked("q=" + text);
      assertThat(holds(answer)).singleElement().asString().matches("login sha256:\\w+ ban");
      assertThat(answer.toString()).doesNotContainIgnoringCase("bob");
      assertThat(first(answer).get("retry_after").getAsLong()).isGreaterThan(86_000);
    }
    assertThat(holds(jvm.blocked("q=alice"))).isEmpty();

    jvm.free("rule=login&key=Bob");
    assertThat(holds(jvm.blocked(""))).isEmpty();
    assertThat(jvm.app().statuses(guess)).containsExactly(200);
  }

  private static void aSecondRuleIsNamed(Watched jvm) throws IOException {
    Request report = get("/report").as("ann").from("192.0.2.1");
    assertThat(jvm.app().statuses(2, report)).containsExactly(200, 429);
    assertThat(holds(jvm.blocked("q=ann")))
        .containsExactly("address 192.0.2.1 rate", "user ann rate");

    JsonObject answer = jvm.unblock("rule=user&key=ann");
    assertThat(answer.get("freed").getAsBoolean()).isFalse();
    assertThat(holds(answer)).containsExactly("address 192.0.2.1 rate");
    assertThat(jvm.app().statuses(report)).containsExactly(429);

    jvm.free("rule=address&key=192.0.2.1");
    assertThat(jvm.app().statuses(report)).containsExactly(200);
    assertThat(holds(jvm.unblock("rule=user&key=ann&ip=192.0.2.1")))
        .as("a rule that has yet to refuse")
        .containsExactly("address 192.0.2.1 rate");
    jvm.free("rule=address");
  }

  private static void aLongKeyOfSeveralPartsIsFreed(Watched jvm) throws IOException {
    Request call = get("/pair/a").with("A", "one").with("B", "two").from("192.0.2.2");
    assertThat(jvm.app().statuses(2, call)).containsExactly(200, 429);

    jvm.free(
        "rule=pair&key="
            + first(jvm.blocked("q=two")).get("key").getAsString().replace("|", "%7C"));
    assertThat(jvm.app().statuses(call)).containsExactly(200);
  }

  private static void aLimitOfZeroFreesNobody(Watched jvm) throws IOException {
    JsonObject answer = jvm.unblock("rule=closed&key=192.0.2.3");

    assertThat(holds(answer)).containsExactly("closed 192.0.2.3 rate");
    assertThat(first(answer).get("until").isJsonNull()).isTrue();
    assertThat(first(answer).get("advice").getAsString()).contains("Raise the limit");
  }

  private static void concurrencyHoldsUntilACallEnds(Watched jvm) throws Exception {
    Request hold = get("/do/end?how=async-hold").from("192.0.2.4");
    FutureTask<Response> held = new FutureTask<>(() -> jvm.app().send(hold));
    new Thread(held).start();
    eventually(() -> assertThat(jvm.app().send(get("/do/held")).body()).isEqualTo("1"));
    assertThat(jvm.app().statuses(hold)).containsExactly(429);

    JsonObject answer = jvm.unblock("rule=crowd&key=192.0.2.4");
    assertThat(holds(answer)).containsExactly("crowd 192.0.2.4 concurrency");
    assertThat(first(answer).get("advice").getAsString()).contains("Wait until one ends");
    assertThat(holds(jvm.blocked(""))).contains("crowd 192.0.2.4 concurrency");

    jvm.app().send(get("/do/release"));
    held.get();
    eventually(() -> assertThat(holds(jvm.blocked("q=192.0.2.4"))).isEmpty());
  }

  private void shadowBansNobodyAndKeepsARealBan(Watched jvm, String type) throws IOException {
    Request byConsole = get("/trial/a").from("192.0.2.5");
    Request byFile = get("/trial/a").from("192.0.2.6");
    assertThat(jvm.app().statuses(3, byConsole)).containsOnly(200);
    assertThat(holds(jvm.blocked("q=192.0.2.5"))).isEmpty();

    jvm.api().send("PUT", "/api/dynamic/rule.trial", "enforce");
    assertThat(jvm.app().statuses(2, byConsole)).containsExactly(200, 429);

    jvm.api().send("DELETE", "/api/dynamic/rule.trial", "");
    assertThat(jvm.app().statuses(byConsole, byFile, byFile, byFile)).containsOnly(200);
    jvm.reload(rules(type, "enforce"));
    assertThat(holds(jvm.blocked(""))).containsExactly("trial 192.0.2.5 ban");
    assertThat(jvm.app().statuses(byConsole, byFile)).containsExactly(429, 200);
  }

  private static JsonObject first(JsonObject answer) {
    return answer.getAsJsonArray("blocked").get(0).getAsJsonObject();
  }

  private String rules(String type, String mode) {
    String store =
        type.equals("redis")
            ? "{url: '%s', timeout: 20s}".formatted(redis.url())
            : "{type: %s, max-memory: 1MB}".formatted(type);
    return RULES.formatted(folder, store, mode);
  }
}
