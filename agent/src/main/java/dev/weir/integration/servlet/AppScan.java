package dev.weir.integration.servlet;

import dev.weir.inventory.DeclaredEndpoint;
import java.util.ArrayList;
import java.util.List;

/** One reading of a web application's endpoints, to which each framework adds its own. */
public final class AppScan {
  /** The {@code ServletContext}. */
  public final Object context;

  public final List<MappedServlet> servlets;

  /** Whether it comes soon after another, only because a framework had not started then. */
  public final boolean retry;

  public final List<DeclaredEndpoint> found = new ArrayList<>();

  boolean complete = true;

  AppScan(Object context, boolean retry) {
    this.context = context;
    this.servlets = MappedServlet.allIn(context);
    this.retry = retry;
  }

  /** Says that a framework has not started yet, and is to be asked again soon. */
  public void askAgain() {
    complete = false;
  }
}
