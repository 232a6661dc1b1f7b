package dev.weir.integration.servlet;

import dev.weir.http.DeclaredEndpoint;
import dev.weir.integration.jaxrs.JaxRsEndpoints;
import dev.weir.integration.jsp.PageFiles;
import dev.weir.integration.jsp.Pages;
import dev.weir.integration.spring.SpringEndpoints;
import dev.weir.integration.struts.StrutsActions;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/** One web application and its endpoints. It is held weakly, so that it can be collected. */
final class Deployment {
  private static final List<EndpointKind> KINDS =
      Collections.unmodifiableList(
          Arrays.asList(new SpringEndpoints(), new JaxRsEndpoints(), new ServletEndpoints()));

  /** An application may map more handlers at any time, and nothing announces that. */
  private static final long RESCAN_MILLIS = 30_000;

  private final WeakReference<Object> servletContext;
  private volatile List<DeclaredEndpoint> declared = Collections.emptyList();
  private volatile boolean stopped;
  private volatile boolean changed = true;
  private volatile boolean complete;
  private final PageFiles pageFiles = new PageFiles();
  private long scannedAt;
  private List<DeclaredEndpoint> pages = Collections.emptyList();
  private long pagesReadAt;

  Deployment(Object servletContext) {
    this.servletContext = new WeakReference<>(servletContext);
  }

  boolean is(Object context) {
    return servletContext.get() == context;
  }

  boolean collected() {
    return servletContext.get() == null;
  }

  void started() {
    stopped = false;
    changed = true;
  }

  /** It stays known, so that a request still in flight does not bring it back. */
  void stopped() {
    stopped = true;
  }

  List<DeclaredEndpoint> declared() {
    return stopped ? Collections.emptyList() : declared;
  }

  /** Empty for the root, and where it is not known. */
  String contextPath() {
    Object context = servletContext.get();
    String path = context == null ? null : ServletApi.DEPLOYED_PATH.text(context);
    return path == null ? "" : path;
  }

  /** Whether every framework in it has told its endpoints. */
  boolean complete() {
    return stopped || complete;
  }

  /** Called by one thread only. */
  void scanIfDue(long now) {
    Object context = servletContext.get();
    boolean due = changed || !complete || Math.abs(now - scannedAt) >= RESCAN_MILLIS;
    if (context == null || stopped || !due) {
      return;
    }
    // Folders cost too much to read at each of the quick retries.
    boolean pagesDue = changed || Math.abs(now - pagesReadAt) >= RESCAN_MILLIS;
    changed = false;
    complete = false;
    scannedAt = now;
    List<MappedServlet> servlets = MappedServlet.allIn(context);
    if (pagesDue) {
      pagesReadAt = now;
      pages =
          servlets.stream().anyMatch(Pages::isEngine)
              ? pageFiles.in(context)
              : Collections.emptyList();
    }
    List<DeclaredEndpoint> found = new ArrayList<>(pages);
    boolean all = true;
    for (MappedServlet servlet : servlets) {
      for (EndpointKind kind : KINDS) {
        all &= kind.list(servlet, found);
      }
    }
    StrutsActions.list(context, found);
    declared = found;
    complete = all;
  }
}
