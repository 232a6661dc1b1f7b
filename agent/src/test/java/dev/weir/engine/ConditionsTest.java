package dev.weir.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.base.Digests;
import dev.weir.rejections.Blocked;
import dev.weir.rule.Binding;
import dev.weir.rule.Outcome;
import dev.weir.rule.snapshot.Stage;
import dev.weir.rule.snapshot.Warnings;
import dev.weir.rule.source.At;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ConditionsTest extends EngineFixture {
  private static FakeCall call() {
    return new FakeCall("/v1/acme/items");
  }

  private List<String> met(FakeCall call) {
    call.through(engine);
    return call.ruleIds();
  }

  @Test
  void everySourceMustMatchOneOfItsValues() throws Exception {
    rules(
        "id: r, uri: /v1/**, limit: 1/min, when: {'query:op': [Search, 'Export*'], ip: 192.0.2.0/24}");
    assertThat(met(call().with("query:op", "Search"))).containsExactly("r");
    assertThat(met(call().with("query:op", "ExportAll"))).containsExactly("r");
    assertThat(met(call().with("query:op", "search"))).isEmpty();
    assertThat(met(call().with("query:op", "Search").from("198.51.100.1"))).isEmpty();
    assertThat(met(call())).isEmpty();
    assertThat(engine.outcomes().get("r").unmet()).isEqualTo(3);
  }

  @Test
  void aDigestStandsForItsValue() throws Exception {
    rules("id: r, uri: /v1/**, limit: 1/min, when: {'header:K': '" + Digests.of("s3cret") + "'}");
    assertThat(met(call().with("header:K", "s3cret"))).containsExactly("r");
    assertThat(met(call().with("header:K", Digests.of("s3cret")))).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"uri: /v1/**|uri: /**", "name: shop.Cart.*|name: shop.*"})
  void aWiderRuleTakesOverWhereAConditionFails(String targets) throws Exception {
    String[] target = targets.split("\\|", -1);
    rules(
        "id: narrow, " + target[0] + ", limit: 9/min, when: {'header:K': '*'}",
        "id: wide, " + target[1] + ", limit: 9/min");
    assertThat(met(call().with("header:K", "x"))).containsExactly("narrow");
    assertThat(met(call().with("header:K", ""))).containsExactly("wide");
    assertThat(met(call())).containsExactly("wide");
  }

  @Test
  void theDefaultTakesOverAndMayHaveAConditionToo() throws Exception {
    load(
        """
        default: {limit: 9/min, unless: {user: root}}
        rules: [{id: r, uri: /v1/**, limit: 1/min, unless: {role: admin}}]
        """);
    assertThat(met(call())).containsExactly("r");
    assertThat(met(call().with("role", "admin"))).containsExactly("default");
    assertThat(met(call().with("role", "admin").with("user", "root"))).isEmpty();
  }

  @Test
  void theHandlerKeepsTheEntrysVerdict() throws Exception {
    rules(
        "id: narrow, uri: /v1/**, limit: 9/min, when: {'header:K': a}",
        "id: wide, uri: /**, limit: 9/min");
    FakeCall call = call();
    engine.check(call, Stage.ENTRY);
    engine.check(call.with("header:K", "a"), Stage.HANDLER);
    assertThat(call.ruleIds()).containsExactly("wide");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      when: {host: a.example}                       | ENTRY
      by: 'path:tenant'                             | ENTRY
      by: 'path:other'                              | HANDLER
      by: 'claim:sub'                               | HANDLER
      unless: {role: admin}                         | HANDLER
      cost: 'json:items.size'                       | HANDLER
      cost: 'json:items.size', at: entry            | ENTRY
      cost: {after: 'attribute:tokens'}             | ENTRY
      overrides: [{when: {user: bob}, limit: 2/s}]  | HANDLER
      """)
  void aRuleIsCheckedAsEarlyAsItsSourcesAllow(String field, At at) throws Exception {
    rules("uri: '/v1/{tenant}/**', limit: 1/s, " + field);
    assertThat(engine.snapshot().rules().get(0).at).isEqualTo(at);
  }

  @Test
  void theRulesOwnPatternNamesAPartOfThePath() throws Exception {
    rules(
        "uri: ['/v1/{tenant}/**', '/v1/old/{tenant}'], shared: true, by: 'path:tenant', limit: 2/min, overrides: [{when: {'path:tenant': big}, limit: 5/min}]");
    assertThat(passing(new FakeCall("/v1/acme/items"))).isEqualTo(2);
    assertThat(passing(new FakeCall("/v1/old/acme"))).isZero();
    assertThat(passing(new FakeCall("/v1/big/items"))).isEqualTo(5);
  }

  @Test
  void theFirstOverrideWinsAndAChangeOfPlanKeepsWhatWasUsed() throws Exception {
    rules(
        """
        uri: /v1/**, by: 'claim:sub', limit: 2/month, overrides: [{keys: [banned], limit: 0/month},
          {when: {'claim:plan': pro}, limit: 6/month}, {keys: [ann], limit: 3/month}]""");
    FakeCall ann = call().with("claim:sub", "ann");
    assertThat(passing(ann)).isEqualTo(3);
    assertThat(passing(ann.with("claim:plan", "pro"))).isEqualTo(3);
    assertThat(passing(call().with("claim:sub", "banned").with("claim:plan", "pro"))).isZero();
    assertThat(passing(call().with("claim:sub", "bob"))).isEqualTo(2);
  }

  @ParameterizedTest
  @CsvSource({"'concurrency: 1,', 1", "'', 5"})
  void anOverrideMaySetOnlyItsConcurrency(String own, int others) throws Exception {
    rules(
        "uri: /v1/**, by: user, limit: 5/min, "
            + own
            + " overrides: [{when: {user: pro}, concurrency: 3}]");
    FakeCall pro = call().with("user", "pro");
    assertThat(passing(call().with("user", "free"))).isEqualTo(others);
    for (int i = 0; i < 2; i++) {
      pro.again().through(engine).complete(Outcome.response(200, null, null));
    }
    assertThat(passing(pro)).isEqualTo(3);
    assertThat(engine.inFlight()).containsEntry(List.of("/v1/**", "pro"), 3);
  }

  @Test
  void aBodyThatCannotBeReadEarnsNothing() throws Exception {
    rules(
        "id: when, uri: /v1/**, limit: 9/min, when: {'json:op': Search}",
        "id: unless, uri: /v1/**, limit: 9/min, unless: {'json:op': '*'}",
        "id: key, uri: /v1/**, by: 'json:name', if-missing: skip, limit: 2/min, overrides: [{when: {'json:op': '*'}, limit: unlimited}]");
    assertThat(met(call().withUnreadableBody())).containsExactly("when", "unless", "key");
    assertThat(passing(call().withUnreadableBody())).isEqualTo(1);
    assertThat(passing(call().withUnreadableBody().from("192.0.2.2"))).isEqualTo(2);
  }

  @ParameterizedTest
  @ValueSource(strings = {"when: {'json:op': Ping}", "unless: {'json:op': Export}"})
  void aBodyThatCannotBeReadDoesNotEscapeAWiderRule(String condition) throws Exception {
    String generous = "{id: generous, uri: /v1/**, limit: 99/min, " + condition + "}";
    load("rules: [" + generous + ", {id: wider, uri: /**, by: user, limit: 2/min}]");
    assertThat(met(call().with("json:op", "Ping"))).containsExactly("generous");
    assertThat(met(call().withUnreadableBody())).containsExactly("generous", "wider");

    load("default: {limit: 2/min}\nrules: [" + generous + "]");
    assertThat(passing(call().withUnreadableBody())).isEqualTo(2);
  }

  @Test
  void aBodyThatIsTooLargeIsRefusedByAnEnforcedRuleAndUsesNoQuota() throws Exception {
    rules(
        "id: all, uri: /**, always: true, limit: 2/min",
        "uri: /a, by: 'json:name', limit: 9/min",
        "uri: /b, by: 'json:name', limit: 9/min, mode: shadow");
    List<Blocked.Reason> reasons = new ArrayList<>();
    engine.onBlocked(blocked -> reasons.add(blocked.reason));
    Function<String, Decision> large =
        path ->
            new FakeCall(path) {
              @Override
              public String bodyOver() {
                return "1MB";
              }
            }.through(engine);
    assertThat(large.apply("/a").bodyTooLarge()).isTrue();
    assertThat(large.apply("/a").message()).contains("1MB");
    assertThat(large.apply("/b").rejected()).isFalse();
    assertThat(reasons).containsExactly(Blocked.Reason.BODY_SIZE, Blocked.Reason.BODY_SIZE);
    assertThat(passing(new FakeCall("/c"))).isEqualTo(1);
  }

  @ParameterizedTest
  @ValueSource(strings = {"ips: [192.0.2.1]", "uris: [/v1/**]"})
  void aRuleMayHoldForExemptCallers(String exempt) throws Exception {
    load(
        "exempt: {"
            + exempt
            + "}\nrules: [{id: a, uri: /v1/**, limit: 1/min}, {id: b, uri: /v1/**, limit: 4/min, exempt: false}]");
    assertThat(passing(call())).isEqualTo(4);
    assertThat(Warnings.faults(engine.snapshot())).noneMatch(each -> each.startsWith("rule b"));
  }

  @Test
  void aMethodRuleTestsItsArguments() throws Exception {
    rules("method: a.Sms#send, limit: 1/min, when: {'arg:0': '+44*'}");
    List<Binding> rule = List.of(engine.snapshot().methodRules().get(0).on("a.Sms.send"));
    assertThat(Stream.of("+441", "+331", "+442", "+332"))
        .map(number -> engine.check(call().with("arg:0", number), Stage.HANDLER, rule).rejected())
        .containsExactly(false, false, true, false);
  }

  @Test
  void aRequestThatAConditionalRuleHasTakenAwaitsNoWiderOne() throws Exception {
    rules("uri: /v1/**, limit: 99/min, when: {ip: '*'}", "uri: /**, by: user, limit: 1/min");
    assertThat(passing(call())).isEqualTo(10);
    engine.reviewRules();
    assertThat(bed.health.warnings()).isEmpty();
  }

  @Test
  void aConditionThatSeldomHoldsIsNoSignOfAnUnreachedHandler() throws Exception {
    rules("uri: /v1/**, limit: 1/min, when: {role: bot}");
    passing(call());
    engine.reviewRules();
    assertThat(bed.health.warnings()).isEmpty();
  }
}
