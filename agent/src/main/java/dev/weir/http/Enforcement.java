package dev.weir.http;

import dev.weir.base.Layer;
import dev.weir.engine.Decision;
import dev.weir.integration.servlet.ServletApi;

/** Acts on a decision about a request, at whichever checkpoint it was made. */
public final class Enforcement {
  public static final String UNCHECKED = "requests pass unchecked";

  private final Layer entryHealth;
  private final Layer outcomeHealth;

  public Enforcement(Layer entryHealth, Layer outcomeHealth) {
    this.entryHealth = entryHealth;
    this.outcomeHealth = outcomeHealth;
  }

  /** Answers whether the request may go on. If not, its rejection is written. */
  public boolean admits(HttpCall call, Decision decision, Object request, Object response) {
    call.follow(decision, outcomeHealth);
    if (decision.rejected()) {
      try {
        call.answer().reject(decision, request, response, call.entryResponse());
      } catch (Throwable failure) {
        // The decision stands, so a later checkpoint would reject the request all over again.
        call.leaveUncounted();
        if (!ServletApi.COMMITTED.holds(response)) {
          throw failure;
        }
        entryHealth.callFailed("a rejection was cut short", failure);
      }
      call.reject();
      return false;
    }
    call.answer().tell(decision, response);
    return true;
  }

  public static void report(Layer layer, Throwable failure) {
    try {
      layer.callFailed(UNCHECKED, failure);
    } catch (Throwable outOfStack) {
      layer.failedUnheard = true;
    }
  }
}
