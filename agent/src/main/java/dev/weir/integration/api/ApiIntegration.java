package dev.weir.integration.api;

import dev.weir.integration.Core;
import dev.weir.integration.Integration;

/** Answers the Java API, which calls the bridge by itself and so needs no hook. */
public final class ApiIntegration implements Integration {
  /** Every released weir-api jar holds this number, so it never changes. */
  private static final int SITE = 100;

  @Override
  public void start(Core core) {
    ApiCheckpoint api = new ApiCheckpoint(core.engine, core.health);
    core.weaver.handle(
        SITE,
        api.health,
        (operation, key, numbers, unused) ->
            api.call((String) operation, (String) key, (double[]) numbers));
  }
}
