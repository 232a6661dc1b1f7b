package dev.weir.runtime;

import dev.weir.base.Clock;
import dev.weir.base.Health;
import dev.weir.integration.Core;
import dev.weir.inventory.Endpoint;
import dev.weir.inventory.Inventory;
import dev.weir.inventory.LocalInventory;
import dev.weir.rule.Config;
import dev.weir.rule.OverloadSettings;
import dev.weir.rule.pattern.Target;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;

/** Keeps the inventory on a thread of its own, since reading an application may wait for it. */
final class InventoryScanner implements Inventory {
  private static final long SCAN_MILLIS = 1_000;
  private static final long REVIEW_MILLIS = 2_000;

  private final LocalInventory inventory;
  private final Housekeeping thread;

  private InventoryScanner(LocalInventory inventory, Health health) {
    this.inventory = inventory;
    this.thread = new Housekeeping("inventory", health);
    thread.every(SCAN_MILLIS, "endpoint inventory", this::scan);
    thread.every(REVIEW_MILLIS, "name rule review", () -> inventory.reviewRules(Clock.SYSTEM));
  }

  /** Empty where nothing needs it: with no console, no Redis to reach one, and no name to check. */
  static Inventory start(Config config, Core core, Consumer<Runnable> onClose) {
    boolean named = config.rules.stream().anyMatch(rule -> rule.target.kind == Target.Kind.NAME);
    // Some endpoints are known only by their calls. A name rule notes those that it meets, but
    // overload protection does not, so for its names the inventory must see the calls.
    boolean timed = config.console != null || config.store.redis != null || listsNames(config);
    if (!timed && !named) {
      return Collections::emptyList;
    }
    LocalInventory inventory = core.requests.startInventory(timed);
    core.integrations.forEach(each -> each.listEndpoints(core, inventory));
    InventoryScanner scanner = new InventoryScanner(inventory, core.health);
    onClose.accept(scanner.thread::stop);
    return scanner;
  }

  private static boolean listsNames(Config config) {
    OverloadSettings overload = config.overload;
    return overload != null && !(overload.critical.names.isEmpty() && overload.low.names.isEmpty());
  }

  @Override
  public List<Endpoint> endpoints() {
    thread.runNow(SCAN_MILLIS, "endpoint inventory", this::scan);
    return inventory.endpoints();
  }

  private void scan() {
    inventory.scan(Clock.SYSTEM);
  }
}
