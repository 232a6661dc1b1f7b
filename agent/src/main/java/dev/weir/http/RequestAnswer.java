package dev.weir.http;

import dev.weir.engine.Decision;
import dev.weir.integration.servlet.ResponseHeaders;
import dev.weir.integration.servlet.ServletApi;
import dev.weir.reflect.Causes;
import java.io.IOException;

/** What Weir writes into one request's response: rate headers, and a rejection. */
public final class RequestAnswer {
  private long toldLimit = -1;
  private long toldRemaining;
  private long toldReset;
  private boolean sealed;
  private boolean insideEncoder;

  /**
   * Sets an admitted request's rate headers. Most handlers would only repeat those of the entry,
   * which is needless unless the application has reset the response since.
   */
  void tell(Decision decision, Object response) {
    if (!decision.limited() || !decision.rule().response().rateHeaders()) {
      return;
    }
    if (decision.limit() != toldLimit
        || decision.remaining() != toldRemaining
        || decision.resetSeconds() != toldReset
        || !ServletApi.CONTAINS_HEADER.holds(response, RateHeaders.LIMIT)) {
      RateHeaders.set(decision, response);
      toldLimit = decision.limit();
      toldRemaining = decision.remaining();
      toldReset = decision.resetSeconds();
    }
  }

  /**
   * Writes a rejection through the filters' wrapper. Once an encoding is announced, nobody can tell
   * whether the wrapper will apply it, so the rejection goes to the container's own response as it
   * is.
   */
  void reject(Decision decision, Object request, Object wrapper, Object own) {
    boolean bypass = wrapper != own && BodyHeaders.encoded(wrapper);
    Object response = bypass ? own : wrapper;
    boolean hasFigures = !decision.unavailable() && decision.rule().response().rateHeaders();
    if (toldLimit >= 0 && !hasFigures && !ServletApi.COMMITTED.holds(response)) {
      ResponseHeaders.drop(RateHeaders.FIGURES, response);
    }
    Rejection.send(decision, request, response);
    if (bypass) {
      seal(own);
    }
  }

  public void seal(Object own) {
    Rejection.seal(own);
    sealed = true;
  }

  /** Whether this is the first filter or servlet behind a filter that compresses the answer. */
  public boolean entersEncoder(Object wrapper, Object own) {
    if (insideEncoder || wrapper == own || !BodyHeaders.encoded(wrapper)) {
      return false;
    }
    insideEncoder = true;
    return true;
  }

  public boolean sealed() {
    return sealed;
  }

  /** Whether a filter has only tripped over the response that Weir closed. */
  boolean caused(Throwable thrown) {
    return sealed && Causes.include(thrown, cause -> cause instanceof IOException);
  }
}
