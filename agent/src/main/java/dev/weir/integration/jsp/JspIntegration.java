package dev.weir.integration.jsp;

import dev.weir.integration.Core;
import dev.weir.integration.servlet.AppScan;
import dev.weir.integration.servlet.ServletCheckpoints;
import dev.weir.integration.servlet.ServletFramework;
import dev.weir.reflect.Types;
import dev.weir.weave.Hook;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Names JSPs after their paths, and keeps a method's rejection from their error pages. */
public final class JspIntegration implements ServletFramework {
  /** Skipped, it throws the exception on, as a page with no {@code errorPage} does. */
  private static final Hook ERROR_PAGE =
      Hook.inClass(
          "JSP classes",
          ".runtime.PageContextImpl",
          "handlePageException",
          "(Ljava/lang/Throwable;)V");

  @Override
  public List<Hook> hooks() {
    return Collections.singletonList(ERROR_PAGE);
  }

  @Override
  public void start(Core core, ServletCheckpoints servlets) {
    core.weaver.handle(
        ERROR_PAGE,
        core.requests.handlerHealth,
        (page, thrown, second, last) ->
            servlets.willAnswer((Throwable) thrown) ? Optional.of(thrown) : null);
  }

  @Override
  public List<String> dispatchers() {
    return Collections.singletonList(Pages.ENGINE.pattern());
  }

  @Override
  public @Nullable String pageOf(Class<?> servlet) {
    return Types.named(servlet, "servlet.jsp.HttpJspPage") == null
        ? null
        : Pages.pathOf(servlet.getName());
  }

  @Override
  public Consumer<AppScan> newLister() {
    return new PageFiles()::list;
  }
}
