package dev.weir.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.Gson;
import dev.weir.base.Digests;
import dev.weir.config.RulesFile;
import dev.weir.config.dynamic.DynamicFile;
import dev.weir.config.dynamic.DynamicRules;
import dev.weir.edit.Editor;
import dev.weir.edit.Intent;
import dev.weir.edit.Plan;
import dev.weir.engine.FakeCall;
import dev.weir.fleet.LocalFleet;
import dev.weir.fleet.TestNode;
import dev.weir.rule.Config;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** From a heavy caller, through the saved entry, to the calls that pass. */
class CallerEditTest {
  private static final String CART = "shop.Cart.show";

  @TempDir private Path folder;
  private TestNode jvm;
  private RuleBook book;
  private DynamicRules dynamic;

  @BeforeEach
  void start() throws Exception {
    jvm = new TestNode(folder, 0);
    book = new RuleBook(jvm.engine, Config.EMPTY.store, jvm.bed, jvm.bed.health);
    dynamic =
        new DynamicRules(new DynamicFile(folder, "shop", jvm.bed), book, jvm.bed, jvm.bed.health);
    load("rules: []");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          default: {limit: 5/min, by: user}                         | shop.Cart.show
          rules: [{name: shop.*, limit: 5/min, by: user}]           | shop.Cart.show
          rules: [{name: shop.Cart.show, limit: 5/min, by: user}]   | shop.Cart.show
          rules: [{name: "*shop.Cart.show", limit: 5/min, by: user}] | shop.Cart.show
          rules: [{uri: /**, limit: 5/min, by: user}]               | /orders/*
          rules: [{uri: /**, limit: 5/min, by: user}]               | /**
          """)
  void theCallerIsLimitedAndOthersKeepTheirLimit(String rules, String endpoint) throws Exception {
    load(rules);

    save(plan("bot", "user", "2/min", endpoint));

    assertThat(passing("user", "bot")).isEqualTo(2);
    assertThat(passing("user", "ann")).isEqualTo(5);
  }

  @Test
  void aLooserLimitLiftsNoneThatTheCallerHad() throws Exception {
    load("rules: [{name: shop.Cart.show, limit: 5/min, by: user}]");

    save(plan("bot", "user", "99/min", CART));

    assertThat(passing("user", "bot")).isEqualTo(5);
  }

  @Test
  void callersOfOneKindShareARuleAndAnAddressGetsItsOwn() throws Exception {
    save(plan("bot", "user", "2/min", CART));
    save(plan("<b>&\"x", "user", "3/min", CART));
    save(plan("2001:db8::/64", "ip", "4/min", CART));

    assertThat(dynamic.list()).hasSize(2);
    assertThat(passing("user", "bot")).isEqualTo(2);
    assertThat(passing("user", "<b>&\"x")).isEqualTo(3);
    assertThat(passing(new FakeCall("/a").from("2001:db8::7"))).isEqualTo(4);
    assertThat(passing("user", "ann")).isEqualTo(10);
    assertThat(editor().inForce("dyn.*" + CART)).contains("bot to 2/min per JVM, and nobody else");
  }

  @Test
  void aDigestNamesTheSecretThatItStandsFor() throws Exception {
    save(plan(Digests.of("secret"), "header:X-Key", "2/min", CART));

    assertThat(passing("header:X-Key", "secret")).isEqualTo(2);
    assertThat(passing("header:X-Key", "another")).isEqualTo(10);
  }

  @Test
  void aKeyOfSeveralPartsIsLimitedByOneAndThePreviewSaysSo() throws Exception {
    Plan plan = plan("shop|a\\|b", "attribute:tenant user", "2/min", CART);
    save(plan);

    assertThat(plan.answer().get("warnings")).asString().contains("with the same user");
    assertThat(passing("user", "a|b")).isEqualTo(2);
  }

  @ParameterizedTest
  @CsvSource({
    "shop.Cart.show shop.Cart.shut, shop.Cart.*",
    "shop.Cart.show stock.Report.all, *",
    "/shop/orders/* /shop/offers/*, /shop/**",
    "/orders/* shop.Cart.show, /**"
  })
  void severalEndpointsGetOnePatternThatCoversThem(String endpoints, String pattern) {
    Plan plan = plan("bot", "user", "2/min", endpoints.split(" "));

    assertThat(plan.obstacle()).isNull();
    assertThat(plan.answer().get("form")).asString().contains("caller_target=" + pattern + ",");
  }

  @ParameterizedTest
  @CsvSource({
    "0.0.0.0/0, user, 2/min, reads as an address",
    "bot, param:name, 2/min, in the rules file",
    "bot, nonsense, 2/min, not a key",
    "bot, user, unlimited, write a limit",
    "bot, user, often, limit"
  })
  void whatWouldNotLimitJustTheCallerIsRefused(String key, String by, String limit, String why) {
    assertThat(plan(key, by, limit, CART).obstacle()).contains(why);
  }

  private void load(String yaml) throws Exception {
    book.file(RulesFile.load(Files.writeString(folder.resolve("rules.yaml"), yaml)));
  }

  private Editor editor() {
    LocalFleet fleet = new LocalFleet(jvm.node, folder, "shop", jvm.bed.health);
    return new Editor(dynamic, List.of(), fleet.roster(), true);
  }

  private Plan plan(String key, String by, String limit, String... endpoints) {
    Map<String, ?> caller = Map.of("key", key, "by", by.split(" "), "endpoints", endpoints);
    Map<String, ?> intent = Map.of("caller", caller, "set", Map.of("caller_limit", limit));
    return editor().plan(Intent.parse(new Gson().toJson(intent)));
  }

  private void save(Plan plan) throws Exception {
    assertThat(plan.obstacle()).isNull();
    dynamic.put(plan.field(), plan.value(), plan.expectedTag());
  }

  private long passing(String part, String value) {
    return passing(new FakeCall("/orders/7").with(part, value));
  }

  private long passing(FakeCall call) {
    return IntStream.range(0, 10).filter(i -> !call.again().through(jvm.engine).rejected()).count();
  }
}
