package dev.weir.engine;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.Gson;
import dev.weir.base.Digests;
import dev.weir.config.RuleJson;
import dev.weir.config.SettingsJson;
import dev.weir.rejections.Blocked;
import dev.weir.rule.Config;
import dev.weir.rule.Field;
import dev.weir.rule.RuleMerge;
import dev.weir.rule.RuleSpec;
import dev.weir.rule.pattern.Target;
import dev.weir.rule.snapshot.Snapshot;
import dev.weir.rule.source.ValueSource;
import dev.weir.stats.RuleOutcomes;
import dev.weir.store.memory.MemoryStore;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class OperatingTest extends EngineFixture {
  private final MemoryStore store = new MemoryStore(1 << 20, bed, bed.health);
  private final List<Blocked> blocked = new ArrayList<>();
  private Counters counters;

  @BeforeEach
  void listen() {
    engine = new Engine(store, bed, bed.health);
    engine.onBlocked(blocked::add);
    counters = new Counters(engine, store);
  }

  @Test
  void eachRejectionIsAnnouncedWithItsReason() throws Exception {
    rules(
        "id: trial, uri: /a, limit: 0/s, mode: shadow",
        "uri: /a, limit: [1/s, 1/min], ban: 1h",
        "name: x.*, concurrency: 1");
    IntStream.range(0, 2).forEach(i -> new FakeCall("/a").with("user", "bob").through(engine));
    IntStream.range(0, 2).forEach(i -> new FakeCall("/b").to("x.A.b").through(engine));
    assertThat(blocked)
        .map(
            row ->
                String.join(
                    " ",
                    row.rule,
                    row.reason.toString(),
                    row.limit,
                    row.path(),
                    row.user(),
                    row.key,
                    "" + row.shadow))
        .containsExactly(
            "trial rate 0/s /a bob 192.0.2.1 true",
            "trial rate 0/s /a bob 192.0.2.1 true",
            "/a ban 1/s /a bob 192.0.2.1 false",
            "x.* concurrency 1 at once /b  192.0.2.1 false");
    RuleOutcomes outcomes = engine.outcomes().get("/a");
    assertThat(
            List.of(
                outcomes.allowed(), outcomes.rejected(), engine.outcomes().get("trial").shadow()))
        .containsExactly(1L, 1L, 2L);
  }

  @Test
  void aBrokenListenerChangesNoVerdict() throws Exception {
    engine.onBlocked(
        row -> {
          throw new StackOverflowError();
        });
    rules("uri: /a, limit: 2/min");
    assertThat(passing(new FakeCall("/a"))).isEqualTo(2);
    assertThat(bed.log()).singleElement().asString().contains("ERROR", "not recorded");
  }

  @Test
  void aKeyIsFoundAndUnblockedOnEveryRouteByValueOrDigest() throws Exception {
    rules("id: r, name: shop.*, by: \"header:K\", limit: 2/min, ban: 1h");
    FakeCall cart = new FakeCall("/a").with("header:K", "s3cret");
    FakeCall order = new FakeCall("/b").to("shop.Order.show").with("header:K", "s3cret");
    FakeCall other = new FakeCall("/a").with("header:K", "other");
    List.of(cart, order, other).forEach(this::passing);

    assertThat(counters.left("r", "s3cret", List.of()))
        .hasSize(2)
        .allMatch(each -> each.answer().banned);
    counters.unblock("r", Digests.of("s3cret"));
    assertThat(counters.left("r", "s3cret", List.of()))
        .singleElement()
        .extracting(each -> each.key, each -> each.answer().remaining)
        .containsExactly(Digests.of("s3cret"), 2L);
    assertThat(List.of(passing(cart), passing(order), passing(other))).containsExactly(2L, 2L, 0L);
    counters.unblock("r", null);
    assertThat(passing(other)).isEqualTo(2);
  }

  @Test
  void overrideKeysStayMaskedWhenALaterLayerChangesTheKey() throws Exception {
    rules("id: r, uri: /a, by: \"header:K\", limit: 1/s, overrides: [{keys: s3cret, limit: 2/s}]");
    Config config = engine.snapshot().config;
    RuleMerge layers = new RuleMerge(config.store, config.identity);
    layers.add(config.rules.get(0));
    layers.add(RuleSpec.of("r", Target.DEFAULT).with(Field.BY, List.of(ValueSource.USER)));
    assertThat(
            new Gson()
                .toJsonTree(RuleJson.members(Snapshot.of(config, layers).rules().get(0)))
                .getAsJsonObject()
                .toString())
        .contains("\"by\":\"user\"", Digests.of("s3cret"))
        .doesNotContain("s3cret");
  }

  @Test
  void rulesAndSettingsAreShownWithoutTheirSecrets() throws Exception {
    load(
        """
        store: {url: "redis://bob:s3cret@host", timeout: 1s}
        console: {token: s3cret, viewer-token: s3cret2, metrics-token: s3cret3}
        block-log: {jdbc: {url: "jdbc:x:?password=s3cret", password: s3cret}}
        exempt: {headers: {X: s3cret}}
        rules:
          - {uri: /a, by: "query:k", interval: 15s, overrides: [{keys: s3cret, limit: 1/s}], response: {body: s3cret, headers: {X: s3cret}}}
        """);
    Config config = engine.snapshot().config;
    assertThat(
            new Gson()
                .toJsonTree(RuleJson.members(engine.snapshot().rules().get(0)))
                .getAsJsonObject()
                .toString())
        .contains("\"uri\":\"/a\"", "\"interval\":\"15s\"", "\"scope\":\"fleet\"")
        .doesNotContain("s3cret");
    assertThat(SettingsJson.of(config, config).toString())
        .contains("{\"key\":\"store.timeout\",\"value\":\"1s\",\"default\":\"50ms\"}")
        .doesNotContain("s3cret");
  }
}
