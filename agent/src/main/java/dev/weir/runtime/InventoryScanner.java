package dev.weir.runtime;

import dev.weir.base.Clock;
import dev.weir.base.Health;
import dev.weir.http.LocalInventory;
import dev.weir.integration.servlet.ServletCheckpoints;
import dev.weir.inventory.Endpoint;
import dev.weir.inventory.Inventory;
import dev.weir.rule.Config;
import dev.weir.rule.pattern.Target;
import dev.weir.weave.Weaver;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;

/** Keeps the inventory on a thread of its own, since reading an application may wait for it. */
final class InventoryScanner implements Inventory {
  private static final long SCAN_MILLIS = 1_000;
  private static final long REVIEW_MILLIS = 2_000;

  private final LocalInventory discovery;
  private final Housekeeping thread;

  private InventoryScanner(LocalInventory discovery, Health health) {
    this.discovery = discovery;
    this.thread = new Housekeeping("inventory", health);
    thread.every(SCAN_MILLIS, "endpoint inventory", this::scan);
    thread.every(REVIEW_MILLIS, "name rule review", () -> discovery.reviewRules(Clock.SYSTEM));
  }

  /** Empty where nothing needs it: with no console, no Redis to reach one, and no name to check. */
  static Inventory start(
      Config config,
      ServletCheckpoints requests,
      Weaver weaver,
      Health health,
      Consumer<Runnable> onClose) {
    boolean named =
        config.rules().stream().anyMatch(rule -> rule.target().kind() == Target.Kind.NAME);
    boolean shown = config.console() != null || config.store().redis() != null;
    if (!shown && !named) {
      return Collections::emptyList;
    }
    LocalInventory discovery = requests.discover(shown);
    weaver.announceAppsTo(discovery.deployments());
    InventoryScanner stocktaking = new InventoryScanner(discovery, health);
    onClose.accept(stocktaking.thread::stop);
    return stocktaking;
  }

  @Override
  public List<Endpoint> endpoints() {
    thread.runNow(SCAN_MILLIS, "endpoint inventory", this::scan);
    return discovery.endpoints();
  }

  private void scan() {
    discovery.scan(Clock.SYSTEM);
  }
}
