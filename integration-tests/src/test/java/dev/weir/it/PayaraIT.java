package dev.weir.it;

import static dev.weir.it.harness.Eventually.eventually;
import static dev.weir.it.harness.Request.get;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.it.harness.Api;
import dev.weir.it.harness.App;
import dev.weir.it.harness.Jdk;
import dev.weir.it.harness.Launch;
import dev.weir.it.harness.Loopback;
import dev.weir.it.harness.PayaraMicro;
import dev.weir.it.harness.War;
import java.io.IOException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Payara runs on a fork of Tomcat, whose classes have the same names and other methods. */
@Tag("slow")
class PayaraIT {
  private static final String TOKEN = "payara-console-token";

  @Test
  void endpointsAreListedBeforeTheirFirstCallAndItsOwnLoginIsWarnedOf() throws IOException {
    String rules =
        """
        console: {listen: '127.0.0.1:%d', token: %s}
        rules: [{name: shop.PageServlet.doGet, limit: 1/365d}, {uri: /staff/**, limit: 1/h}]
        """
            .formatted(Loopback.freePort(), TOKEN);
    PayaraMicro payara = new PayaraMicro("6.2025.10", Jdk.JDK17, ContainerLoginIT.BASIC);
    try (App app = new Launch(payara).rules(rules).start()) {
      Api api = Api.at(app.log(), TOKEN);
      eventually(
          () ->
              assertThat(api.find("/api/endpoints", "name", "shop.PageServlet.doGet"))
                  .singleElement()
                  .matches(endpoint -> endpoint.get("uri").getAsString().equals("/**")));

      assertThat(app.statuses(2, get("/report"))).containsExactly(200, 429);
      app.log().await("WARN", "this container's own BASIC or form login");
      assertThat(app.log().lines("[weir] ERROR")).isEmpty();
    }
  }

  @Test
  void taskForTheServersExecutorRunsOnAThreadLikeTheRequests() throws IOException {
    PayaraMicro payara = new PayaraMicro("6.2025.10", Jdk.JDK17, War.SHOP);
    try (App app = new Launch(payara).rules("rules: []").start()) {
      assertThat(app.send(get("/do/workers")).body().lines())
          .hasSize(2)
          .allMatch(thread -> thread.startsWith("http-thread-pool"));
    }
  }
}
