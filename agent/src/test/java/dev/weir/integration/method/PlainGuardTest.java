package dev.weir.integration.method;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.integration.servlet.Guarded;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.mock.web.MockHttpServletResponse;

class PlainGuardTest {
  private final Guarded app = new Guarded("rules: []");
  private final WovenMethods methods = new WovenMethods(app);

  @ParameterizedTest
  @ValueSource(strings = {"route", "global", "'arg:0'"})
  void admitsNoMoreThanTheLimitAndCountsEachCall(String by) {
    app.load("rules: [{id: r, method: a.B#find, limit: 4/h, by: %s, return: null}]".formatted(by));
    assertThat(passing("find", "ann")).isEqualTo(4);
    assertThat(methods.plainCalls).isEqualTo(3);
    assertThat(app.engine.outcomes().get("r").allowed()).isEqualTo(4);
    assertThat(app.engine.totalRejected()).isEqualTo(6);
    assertThat(app.engine.topKeys())
        .singleElement()
        .satisfies(key -> assertThat(List.of(key.allowed, key.rejected)).containsExactly(4L, 6L));
  }

  @Test
  void anArgumentHasOneCountInEachOfItsForms() {
    app.load(
        "rules: [{method: a.B#find, limit: 4/h, by: 'arg:0', key-ignore-case: true, return: null}]");
    methods.passes("find", new StringBuilder("7"));
    methods.passes("find", 7);
    assertThat(passing("find", 7L)).isEqualTo(2);
    methods.passes("find", "Ann".repeat(100));
    assertThat(passing("find", "ANN".repeat(100))).isEqualTo(3);
    assertThat(methods.plainCalls).isEqualTo(6);
  }

  @Test
  void aCallInsideAnotherOfItsRuleIsNotChargedAgain() {
    app.load("rules: [{method: a.B#*, shared: true, limit: 4/h, return: null}]");
    methods.passes("inner");
    for (int i = 0; i < 3; i++) {
      assertThat(methods.call("outer", () -> passing("inner"))).isEqualTo(10L);
    }
    assertThat(methods.plainCalls).isEqualTo(2);
    assertThat(methods.passes("outer")).isFalse();
  }

  @Test
  void aCallInsideOneOfAnotherRuleIsCharged() {
    app.load(
        "rules: [{method: a.B#outer, limit: 9/h}, {method: a.B#inner, limit: 4/h, return: null}]");
    methods.passes("outer");
    methods.passes("inner");
    assertThat(methods.call("outer", () -> passing("inner"))).isEqualTo(3L);
    assertThat(methods.plainCalls).isEqualTo(1);
  }

  @Test
  void aReloadHoldsFromTheNextCall() {
    app.load("rules: [{method: a.B#find, limit: 99/h, return: null}]");
    passing("find");
    app.load("rules: [{method: a.B#find, limit: 12/h, return: null}]");
    assertThat(passing("find")).isEqualTo(2);
  }

  @Test
  void aConditionIsTestedAtEveryCall() {
    app.load("rules: [{method: a.B#find, limit: 4/h, when: {'arg:0': ann}, return: null}]");
    methods.passes("find", "ann");
    assertThat(passing("find", "bob")).isEqualTo(10);
    assertThat(passing("find", "ann")).isEqualTo(3);
  }

  @Test
  void anExemptRequestIsNotCharged() {
    app.load("exempt: {uris: [/health]}\nrules: [{method: a.B#find, limit: 4/h, return: null}]");
    methods.passes("find");
    app.around(
        app.enterFilter(Guarded.request("GET", "/health"), new MockHttpServletResponse()),
        () -> assertThat(passing("find")).isEqualTo(10));
    assertThat(passing("find")).isEqualTo(3);
  }

  private long passing(String method, Object... arguments) {
    return IntStream.range(0, 10).filter(i -> methods.passes(method, arguments)).count();
  }
}
