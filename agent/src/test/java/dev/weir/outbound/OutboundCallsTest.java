package dev.weir.outbound;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.base.Threads;
import dev.weir.rejections.Blocked;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.function.BiFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Which calls meet a rule, what it reads of them, and what comes out. */
class OutboundCallsTest extends OutboundFixture {
  @Test
  void aRefusalNamesItsRuleItsHostAndItsWait() throws Exception {
    rule("limit: 2/min");
    bed.advance(14_500);

    assertThat(passing(URL)).isEqualTo(2);
    IOException refusal = call(URL);
    assertThat(refusal)
        .hasMessage("Weir's rule partner refused this call to api.partner.com; retry in 46 s");
    assertThat(RefusedCallException.behind(new UncheckedIOException(refusal))).isSameAs(refusal);
    assertThat(RefusedCallException.behind(new IOException("reset"))).isNull();
  }

  @Test
  void aCallThatCanNeverPassIsToldNoWait() throws Exception {
    rule("limit: 5/min, cost: 'header:X-Units'");

    assertThat(call(URL, "X-Units", "6"))
        .hasMessageContaining("can never pass")
        .hasMessageNotContaining("retry");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "HTTPS://API.Partner.com.:443/v1/pay",
        "https://me:pw@api.partner.com/v1//x/../pay/?a=b",
        "https://api.partner.com/v1/%70ay;v=2"
      })
  void everySpellingOfAUrlMatches(String url) throws Exception {
    load("rules: [{outbound: 'https://api.partner.com/v1/pay', limit: 1/h}]");

    assertThat(passing(url)).isEqualTo(1);
  }

  @ParameterizedTest
  @ValueSource(strings = {"http://pay_service:81", "http://me@pay_service:81/x", "http://[::1]:81"})
  void oddHostsAndEmptyPathsMatch(String url) throws Exception {
    load("rules: [{outbound: ['pay_service:81', '[::1]:81'], limit: 1/h}]");

    assertThat(passing(url)).isEqualTo(1);
  }

  @Test
  void aPathWithABadEscapeIsStillLimited() throws Exception {
    rule("limit: 1/h");
    sent();

    Attempt attempt = calls.begin(request(new ArrayList<>(), "api.partner.com", "/100%"));
    assertThat(attempt.await(() -> false)).isInstanceOf(RefusedCallException.class);
  }

  @Test
  void aCallToAnotherHostIsHardlyRead() throws Exception {
    rule("limit: 1/h");
    List<String> asked = new ArrayList<>();

    assertThat(calls.begin(request(asked, "other.com", "/"))).isNull();
    assertThat(asked).containsExactly("host");
    assertThat(calls.partners.list()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "host, https://b.partner.com/t1/x?k=1, 1",
    "path:tenant, https://a.partner.com/t2/x?k=1, 1",
    "query:k, https://a.partner.com/t1/x?k=2, 1",
    "header:X-Key, https://a.partner.com/t1/x?k=1, 2"
  })
  void keysAreReadFromTheOutgoingRequest(String by, String other, String header) throws Exception {
    load("rules: [{outbound: '*.partner.com/{tenant}/**', limit: 3/h, by: '" + by + "'}]");

    assertThat(passing("https://a.partner.com/t1/x?k=1", "x-key", "1")).isEqualTo(3);
    assertThat(passing(other, "x-key", header)).isEqualTo(3);
    assertThat(passing("https://a.partner.com/t1/y?k=1&j=2", "x-key", "1")).isZero();
  }

  @Test
  void callsWithoutTheKeyShareOneCountAndTheRuleSaysSo() throws Exception {
    rule("limit: 3/h, by: 'header:X-Key'");

    assertThat(passing(URL)).isEqualTo(3);
    engine.reviewRules();
    assertThat(bed.health.problems()).singleElement().asString().contains("share one count");
  }

  @Test
  void aConditionThatFailsIsCounted() throws Exception {
    rule("limit: 1/h, when: {'header:X-Batch': yes}");

    assertThat(passing(URL)).isEqualTo(10);
    assertThat(passing(URL, "X-Batch", "yes")).isEqualTo(1);
    assertThat(engine.outcomes().get("partner").unmet()).isEqualTo(10);
  }

  @Test
  void shadowRefusesNothing() throws Exception {
    rule("limit: 1/h, mode: shadow");

    assertThat(passing(URL)).isEqualTo(10);
    assertThat(engine.outcomes().get("partner").shadow()).isEqualTo(9);
  }

  @Test
  void nothingThatIsMeantForRequestsApplies() throws Exception {
    load(
        """
        exempt: {uris: ['/**']}
        overload: {mode: enforce}
        default: {limit: 1/h}
        rules:
          - {uri: '/**', limit: 1/h}
          - {outbound: api.partner.com, limit: 3/h}
        """);

    assertThat(passing(URL)).isEqualTo(3);
    assertThat(passing("https://other.com/v1/pay")).isEqualTo(10);
  }

  @Test
  void weirsOwnCallsPassButNotTheAppsOnAThreadThatWeirLends() throws Exception {
    load("rules: [{outbound: '*', limit: 1/h}]");

    assertThat(passingOn(Threads::daemon)).isEqualTo(10);
    assertThat(passingOn(Threads::lent)).isEqualTo(1);
  }

  @Test
  void aRecordHoldsNoMoreOfTheUrlThanItsHost() throws Exception {
    rule("limit: 1/h, by: 'query:token'");
    List<Blocked> blocked = new ArrayList<>();
    engine.onBlocked(blocked::add);
    String url = "https://me:secret@api.partner.com:8443/bot-secret/send?token=secret";
    call(url);

    assertThat(call(url)).hasMessageNotContaining("secret");
    Blocked row = blocked.get(0);
    assertThat(List.of(row.endpoint(), row.path(), row.user(), row.address()))
        .containsExactly("outbound", "api.partner.com:8443", "", "");
    assertThat(row.key).isNotEmpty().doesNotContain("secret");
  }

  @Test
  void aFailureLetsTheCallThroughLoudlyAndQuotesNoUrl() throws Exception {
    rule("limit: 1/h");

    assertThat(calls.begin(request(new ArrayList<>(), "api.partner.com", null))).isNull();
    assertThat(bed.log())
        .singleElement()
        .asString()
        .contains("ERROR", "outgoing calls pass unchecked", "IllegalArgumentException")
        .doesNotContain("secret");
  }

  private long passingOn(BiFunction<String, Runnable, Thread> threads) throws Exception {
    FutureTask<Long> task = new FutureTask<>(() -> passing(URL));
    threads.apply("test", task).start();
    return task.get();
  }

  /** It notes what is asked of it. With no path, it fails as a client's URL parser does. */
  private static OutboundRequest request(List<String> asked, String host, String path) {
    return (OutboundRequest)
        Proxy.newProxyInstance(
            OutboundRequest.class.getClassLoader(),
            new Class<?>[] {OutboundRequest.class},
            (proxy, method, arguments) -> {
              asked.add(method.getName());
              if (method.getName().equals("rawPath") && path == null) {
                throw new IllegalArgumentException("bad URL: https://x/?token=secret");
              }
              return switch (method.getName()) {
                case "verb" -> "get";
                case "scheme" -> "https";
                case "host" -> host;
                case "port" -> -1;
                case "rawPath" -> path;
                default -> null;
              };
            });
  }
}
