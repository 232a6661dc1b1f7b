package dev.weir.redis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.it.harness.Twemproxy;
import dev.weir.rule.settings.RedisSettings.Mode;
import dev.weir.store.Store;
import dev.weir.store.StoreContract;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** A sharding proxy gives the same answers as any store. */
class TwemproxyStoreTest extends StoreContract {
  @AutoClose private static Backend backend;

  private final Store store = backend.newStore(bed);

  @BeforeAll
  static void start() {
    Twemproxy proxy = new Twemproxy();
    backend = new Backend(Backend.at(Mode.SINGLE, List.of(proxy.address())), proxy::close);
  }

  @Override
  protected Store store() {
    return store;
  }

  @Test
  void theNumberOfKeysIsUnknownAndNotZero() {
    assertThat(store.keys()).isEqualTo(Store.UNKNOWN);
  }

  @Test
  void unblockSaysWhyItCannotWork() {
    assertThatThrownBy(() -> store.unblock("r", "a")).hasMessageContaining("sharding proxy");
  }
}
