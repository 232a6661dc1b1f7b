package dev.weir.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Timeout.ThreadMode.SEPARATE_THREAD;

import dev.weir.base.Fuzz;
import dev.weir.integration.servlet.Guarded;
import dev.weir.integration.servlet.RequestView;
import dev.weir.net.IpAddress;
import dev.weir.rule.source.Identity;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(value = 120, threadMode = SEPARATE_THREAD)
class ForwardingFuzzTest {
  private static final List<String> HEADERS =
      List.of(
          "203.0.113.7:5001, 127.0.0.2",
          "[2001:db8::1]:443,unknown",
          "for=\"[2001:db8::1]:80\";proto=https, For=192.0.2.1;by=_hidden",
          "::ffff:192.0.2.1");

  private final Guarded app = new Guarded("identity: {trusted-proxies: [127.0.0.0/8]}");
  private final Identity identity = app.engine.snapshot().identity();
  private final ClientAddresses addresses = new ClientAddresses(app.health);

  @Test
  void anyHeaderYieldsAnAddressInCanonicalText() {
    fuzz(
        header -> {
          String client = clientOf(header);
          assertThat(IpAddress.parse(client)).hasToString(client);
        });
  }

  @Test
  void nothingThatAClientSendsHidesTheHopThatTheProxyAppends() {
    fuzz(header -> assertThat(clientOf(header + ", 198.51.100.9")).isEqualTo("198.51.100.9"));
  }

  private static void fuzz(Consumer<String> check) {
    Fuzz.mutations(3_000, HEADERS, check);
    Fuzz.stretches(30, 300_000, HEADERS, check);
  }

  private String clientOf(String header) {
    var request = Guarded.request("GET", "/x");
    request.addHeader("X-Forwarded-For", header);
    return addresses.of(new RequestView(request), identity);
  }
}
