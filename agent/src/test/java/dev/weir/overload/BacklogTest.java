package dev.weir.overload;

import static dev.weir.overload.SimulatedApp.ORDINARY;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.overload.SimulatedApp.Page;
import dev.weir.overload.SimulatedApp.Traffic;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The calls that were already queueing when an incident began take a while to drain. */
class BacklogTest {
  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12})
  void aCustomerIsNotTurnedAwayForAScriptsBacklog(int seed) {
    SimulatedApp app = new SimulatedApp(new Random(seed), 100);
    Pool database = new Pool(4, app.events);
    Page order = new Page("order", database, 50, ORDINARY, false);
    Page report = new Page("report", database, 50, ORDINARY, false);
    Traffic customers = app.send(order, 5, app.anyOf("customer-", 20));
    Traffic script = app.send(report, 5, () -> "script");
    app.events.run(20_000);

    script.keepAsking(64);
    app.score(5_000);

    assertThat(app.overload.status().active).isTrue();
    assertThat(customers.served).isPositive().isEqualTo(customers.asked);
  }
}
