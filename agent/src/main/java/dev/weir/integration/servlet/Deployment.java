package dev.weir.integration.servlet;

import dev.weir.inventory.DeclaredEndpoint;
import java.lang.ref.WeakReference;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;

/** One web application and its endpoints. It is held weakly, so that it can be collected. */
final class Deployment {
  /** An application may map more handlers at any time, and nothing announces that. */
  private static final long RESCAN_MILLIS = 30_000;

  private final WeakReference<Object> servletContext;
  private final List<Consumer<AppScan>> listers;
  private volatile List<DeclaredEndpoint> declared = Collections.emptyList();
  private volatile boolean stopped;
  private volatile boolean changed = true;
  private volatile boolean complete;
  private long scannedAt;
  private long readWholeAt;

  Deployment(Object servletContext, List<Consumer<AppScan>> listers) {
    this.listers = listers;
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
    boolean retry = !changed && Math.abs(now - readWholeAt) < RESCAN_MILLIS;
    changed = false;
    complete = false;
    scannedAt = now;
    AppScan scan = new AppScan(context, retry);
    readWholeAt = retry ? readWholeAt : now;
    listers.forEach(lister -> lister.accept(scan));
    declared = scan.found;
    complete = scan.complete;
  }
}
