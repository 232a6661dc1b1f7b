package dev.weir.http;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.integration.servlet.Guarded;
import dev.weir.integration.servlet.RequestView;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.mock.web.MockHttpServletRequest;

class ClientAddressesTest {
  private static final String RULE = "rules: [{uri: /x, limit: 2/min}]\n";
  private static final String XFF = "X-Forwarded-For";

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          198.51.100.9    | 203.0.113.7                            | 198.51.100.9
          0:0:0:0:0:0:0:1 | 203.0.113.7                            | ::1
          10.0.0.1        | 203.0.113.7:5001                       | 203.0.113.7
          10.0.0.1        | [2001:DB8::1]:443                      | 2001:db8::1
          10.0.0.1        | 2001:db8::1                            | 2001:db8::1
          10.0.0.1        | ::ffff:192.0.2.1                       | 192.0.2.1
          10.0.0.1        | 192.0.2.1, 203.0.113.7, 10.0.0.2       | 203.0.113.7
          10.0.0.1        | 192.0.2.1 & 203.0.113.7                | 203.0.113.7
          10.0.0.1        | 203.0.113.7 & 10.0.0.2                 | 203.0.113.7
          10.0.0.1        | 10.0.0.3, 10.0.0.2                     | 10.0.0.3
          10.0.0.1        | 192.0.2.1, unknown, 10.0.0.2           | 10.0.0.2
          10.0.0.1        | localhost                              | 10.0.0.1
          10.0.0.1        | ''                                     | 10.0.0.1
          10.0.0.1        | proto=https;For="[2001:db8::1]:80"     | 2001:db8::1
          10.0.0.1        | for=192.0.2.1;x=", for=203.0.113.7     | 203.0.113.7
          10.0.0.1        | for=192.0.2.1, for=_hidden;by=10.0.0.1 | 10.0.0.1
          """)
  void readsRightToLeftFromTrustedProxies(String peer, String lines, String client) {
    var app = new Guarded(RULE + "identity: {trusted-proxies: [10.0.0.0/8], ip-header: Via-Proxy}");
    var request = new MockHttpServletRequest();
    request.setRemoteAddr(peer);
    for (String line : lines.split("&", -1)) {
      request.addHeader("Via-Proxy", line);
    }
    assertThat(
            new ClientAddresses(app.health)
                .of(new RequestView(request), app.engine.snapshot().identity()))
        .isEqualTo(client);
  }

  @Test
  void aNewHeaderEachTimeDoesNotHelpWithoutATrustedProxy() {
    assertThat(new Guarded(RULE).statuses(via("192.0.2.1"), via("192.0.2.2"), via("192.0.2.3")))
        .containsExactly(200, 200, 429);
  }

  @Test
  void anIpv6NetworkIsOneClient() {
    var app = new Guarded(RULE + "identity: {trusted-proxies: [127.0.0.1]}");
    assertThat(
            app.statuses(
                via("2001:db8::1"), via("2001:db8::2"), via("2001:db8::3"), via("2001:db8:1::1")))
        .containsExactly(200, 200, 429, 200);
  }

  @Test
  void warnsOfAnUntrustedProxyUntilItIsTrusted() {
    var app = new Guarded(RULE);
    send(app, ProxyWatch.SAMPLE, i -> via("192.0.2." + i));
    assertThat(app.health.problems())
        .singleElement()
        .asString()
        .contains("127.0.0.1", XFF, "identity.trusted-proxies");

    app.load(RULE + "identity: {trusted-proxies: [127.0.0.1]}");
    send(app, ProxyWatch.PERIOD, i -> via("192.0.2." + i % 200));
    assertThat(app.health.problems()).isEmpty();
  }

  @Test
  void theWarningGoesWithANewRulesFileThoughNoRequestFollows() {
    var app = new Guarded(RULE);
    app.requests.review();
    send(app, ProxyWatch.SAMPLE, i -> via("192.0.2." + i));
    app.requests.review();
    assertThat(app.health.problems()).hasSize(1);

    app.load(RULE + "identity: {trusted-proxies: [127.0.0.1]}");
    app.requests.review();

    assertThat(app.health.problems()).isEmpty();
  }

  @Test
  void warnsOfAnUntrustedProxyBehindATrustedOne() {
    var app = new Guarded(RULE + "identity: {trusted-proxies: [127.0.0.1]}");
    send(app, ProxyWatch.SAMPLE, i -> via("192.0.2." + i + ", 10.0.0.9"));
    assertThat(app.health.problems()).singleElement().asString().contains("10.0.0.9");
  }

  @Test
  void warnsWhenTheProxySendsAnotherHeader() {
    var app = new Guarded(RULE + "identity: {trusted-proxies: [127.0.0.1]}");
    send(app, ProxyWatch.SAMPLE, i -> request -> request.addHeader("X-Real-IP", "192.0.2." + i));
    assertThat(app.health.problems())
        .singleElement()
        .asString()
        .endsWith("set identity.ip-header to X-Real-IP");
  }

  @Test
  void directClientsRaiseNoWarning() {
    var app = new Guarded(RULE);
    send(app, ProxyWatch.SAMPLE, i -> i % 2 == 0 ? via("192.0.2.1") : request -> {});
    assertThat(app.health.problems()).isEmpty();
  }

  private static void send(
      Guarded app, int count, IntFunction<Consumer<MockHttpServletRequest>> requests) {
    for (int i = 0; i < count; i++) {
      app.get(requests.apply(i));
    }
  }

  private static Consumer<MockHttpServletRequest> via(String hops) {
    return request -> request.addHeader(XFF, hops);
  }
}
