package dev.weir.http;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.integration.servlet.Guarded;
import dev.weir.integration.servlet.RequestView;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PeerAddressTest {
  private final Guarded trustingNone = new Guarded("rules: []");
  private final Guarded trustingAnother = new Guarded("identity: {trusted-proxies: [192.0.2.1]}");

  @ParameterizedTest
  @ValueSource(
      strings = {
        "10.0.0.1",
        "0.0.0.0",
        "255.255.255.255",
        "256.0.0.1",
        "010.0.0.1",
        "10.0.0.00",
        "10.0.0",
        "10.0.0.",
        "10..0.1",
        "10.0.0.1.2",
        "10.0.0.1:80",
        "::ffff:10.0.0.1",
        ""
      })
  void isReadAlikeWithAndWithoutTrustedProxies(String peer) {
    assertThat(client(trustingNone, peer)).isEqualTo(client(trustingAnother, peer));
  }

  private static String client(Guarded app, String peer) {
    var request = Guarded.request("GET", "/x");
    request.setRemoteAddr(peer);
    return new ClientAddresses(app.health)
        .of(new RequestView(request), app.engine.snapshot().identity());
  }
}
