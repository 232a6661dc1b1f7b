package dev.weir.overload;

import static dev.weir.overload.SimulatedApp.ORDINARY;
import static dev.weir.overload.SimulatedApp.shareServed;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.overload.SimulatedApp.Page;
import dev.weir.overload.SimulatedApp.Traffic;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** A script waits for each answer, on fewer connections than the server has threads. */
class StandingQueueTest {
  private final SimulatedApp app = new SimulatedApp(new Random(1), 200);
  private final Pool database = new Pool(10, app.events);
  private final Page report = new Page("report", database, 100, ORDINARY, false);

  @Test
  void customersAreServedSoonAfterAnAttach() {
    for (int seed = 0; seed < 12; seed++) {
      Random random = new Random(seed * 7_919L);
      SimulatedApp shop = new SimulatedApp(random, 200);
      Pool pool = new Pool(random.nextInt(4, 16), shop.events);
      double millis = random.nextDouble(30, 400);
      Page costly = new Page("report", pool, millis, ORDINARY, false);
      Page cheap = new Page("item", pool, millis / 5, ORDINARY, false);
      double capacity = pool.size * 1000 / millis;
      List<Traffic> customers =
          List.of(
              shop.send(costly, 0.1 * capacity, shop.anyOf("customer-", 300)),
              shop.send(cheap, 0.2 * capacity, shop.anyOf("customer-", 300)));
      shop.spread = random.nextDouble(0.7);
      shop.patienceMillis = 6 * millis;
      shop.send(costly, 0, () -> "script").keepAsking(random.nextInt(120, 140));
      attach(shop);
      shop.events.run(8_000 + 50 * millis);
      double busy = pool.busyMillis();
      double from = shop.events.now();
      shop.score(200 * millis);

      assertThat(shareServed(customers)).as("seed %d: %s", seed, shop.log()).isGreaterThan(0.95);
      assertThat((pool.busyMillis() - busy) / pool.size / (shop.events.now() - from))
          .as("seed %d", seed)
          .isGreaterThan(0.85);
      assertThat(shop.overload.status().incidentCount).as("seed %d", seed).isOne();
    }
  }

  @Test
  void anAppThatStartsUnderTheScriptIsProtectedBeyondItsFirstMinute() {
    Traffic customers = app.send(report, 20, app.anyOf("customer-", 300));
    app.patienceMillis = 500;
    app.send(report, 0, () -> "script").keepAsking(120);
    app.events.run(12_000);
    app.score(60_000);

    assertThat(shareServed(List.of(customers))).isGreaterThan(0.98);
  }

  @Test
  void inShadowItIsOneIncidentThatLastsAsLongAsTheScript() {
    app.shadow = true;
    Traffic script = app.send(report, 0, () -> "script");
    script.keepAsking(120);
    attach(app);
    app.events.run(120_000);

    assertThat(app.log()).singleElement().asString().endsWith("heaviest callers: script (100%)");
    assertThat(app.overload.status().active).isTrue();
    assertThat(app.overload.status().heaviest.get(0).key).isEqualTo("script");
    script.stopAsking();
    app.events.run(7_000);
    assertThat(app.overload.status().active).isFalse();
    assertThat(app.overload.status().incidentCount).isOne();
  }

  @Test
  void inShadowAStallDoesNotEndTheIncident() {
    app.shadow = true;
    app.send(report, 0, () -> "script").keepAsking(120);
    attach(app);
    app.events.run(70_000);
    database.slowdown = 20;
    app.events.run(1_000);
    database.slowdown = 1;
    app.events.run(15_000);

    assertThat(app.log()).hasSize(1);
  }

  @Test
  void anEndpointThatIsSlowByNatureIsLeftAlone() {
    Pool partner = new Pool(Integer.MAX_VALUE, app.events);
    app.send(new Page("quote", partner, 1_200, ORDINARY, false), 0, () -> "script").keepAsking(120);
    attach(app);
    app.events.run(70_000);

    assertThat(app.log()).isEmpty();
  }

  @Test
  void aQueueThatHurtsNobodyIsLeftAlone() {
    app.send(new Page("item", database, 5, ORDINARY, false), 0, () -> "script").keepAsking(120);
    attach(app);
    app.events.run(10_000);

    assertThat(app.log()).isEmpty();
  }

  @Test
  void aBurstThatIsDrainingIsLeftAlone() {
    attach(app);
    Traffic burst = app.send(new Page("export", database, 400, ORDINARY, false), 0, () -> "batch");
    burst.keepAsking(150);
    burst.stopAsking();
    app.events.run(10_000);

    assertThat(app.log()).isEmpty();
  }

  @Test
  void theBacklogOfAColdStartIsLeftToDrain() {
    for (int seed = 0; seed < 8; seed++) {
      SimulatedApp cold = new SimulatedApp(new Random(seed * 7_919L), 400);
      Pool pool = new Pool(10, cold.events);
      cold.send(new Page("report", pool, 100, ORDINARY, false), 65, cold.anyOf("customer-", 300));
      pool.slowdown = 30;
      cold.events.run(2_900);
      pool.slowdown = 1;
      cold.events.run(15_000);

      assertThat(cold.log()).as("seed %d", seed).isEmpty();
    }
  }

  @Test
  void callsThatWaitWhileSomethingIsSetUpOnceAreLeftAlone() {
    Pool lock = new Pool(20, app.events);
    app.send(new Page("search", lock, 250, ORDINARY, false), 25, app.anyOf("customer-", 300));
    app.events.run(6_000);
    for (int i = 0; i < lock.size; i++) {
      lock.take(() -> lock.keep(4_000, () -> {}));
    }
    app.events.run(4_000);

    assertThat(app.log()).isEmpty();
  }

  @Test
  void streamsAreNotJudgedByAThreadThatHasGoneOnToOtherWork() {
    Pool partner = new Pool(Integer.MAX_VALUE, app.events);
    Page feed = new Page("feed", partner, 2_000, ORDINARY, false);
    app.send(feed, 50, app.anyOf("customer-", 300)).leavesThreadUnseen = true;
    app.events.run(20_000);

    assertThat(app.log()).isEmpty();
  }

  @Test
  void aUsualLatencyThatWasLearntInCalmIsKept() {
    app.send(report, 20, app.anyOf("customer-", 300));
    app.events.run(20_000);
    Traffic script = app.send(report, 0, () -> "script");
    for (int connections = 0; connections < 36; connections++) {
      script.keepAsking(1);
      app.events.run(150);
    }
    app.events.run(10_000);

    assertThat(app.log().get(0)).containsPattern("usually 1\\d\\d ms");
  }

  private static void attach(SimulatedApp running) {
    running.on = false;
    running.events.run(10_000);
    running.overload.noteAttached();
    running.on = true;
  }
}
