package dev.weir.integration.method;

import dev.weir.integration.Core;
import dev.weir.integration.Integration;

/**
 * Limits the methods that rules and annotations name. The rules say what to weave, so it has no
 * fixed hook.
 */
public final class MethodIntegration implements Integration {
  @Override
  public void start(Core core) {
    MethodCheckpoint checkpoint = new MethodCheckpoint(core.engine, core.requests, core.health);
    MethodWeaver methods =
        MethodWeaver.start(
            core.weaver, checkpoint, core.engine::snapshot, core::publishAnnotated, core.health);
    core.onRulesChange(methods::followRules);
    core.everySecond("method review", methods::review);
  }
}
