package dev.weir.integration.struts;

import dev.weir.integration.Core;
import dev.weir.integration.servlet.AppScan;
import dev.weir.integration.servlet.ServletCheckpoints;
import dev.weir.integration.servlet.ServletFramework;
import dev.weir.reflect.Property;
import dev.weir.weave.Hook;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** Struts 2: names the action that a request has reached. */
public final class StrutsIntegration implements ServletFramework {
  private static final Hook ACTION =
      Hook.inEvery(
          "Struts classes",
          ".DefaultActionInvocation",
          "invokeAction",
          "(Ljava/lang/Object;L*config/entities/ActionConfig;)Ljava/lang/String;");

  @Override
  public List<Hook> hooks() {
    return Collections.singletonList(ACTION);
  }

  @Override
  public void start(Core core, ServletCheckpoints servlets) {
    core.weaver.handle(
        ACTION,
        core.requests.handlerHealth,
        (invocation, action, config, last) ->
            servlets.admits(invocation, StrutsActions.handler(invocation, action))
                ? null
                : skip(invocation));
  }

  @Override
  public List<String> dispatchers() {
    return Collections.singletonList("struts2\\.dispatcher\\.(ng\\.)?servlet\\.StrutsServlet");
  }

  @Override
  public Consumer<AppScan> newLister() {
    return scan -> StrutsActions.list(scan.context, scan.found);
  }

  /** An invocation that counts as executed renders no result, not even a catch-all. */
  private static Object skip(Object invocation) {
    try {
      Property.writeField(invocation, "executed", true);
    } catch (Throwable ignored) {
      // The action must be skipped all the same. The response is closed, so a result writes
      // nothing.
    }
    return Optional.of("none");
  }
}
