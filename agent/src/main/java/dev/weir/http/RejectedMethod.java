package dev.weir.http;

import dev.weir.engine.Decision;
import dev.weir.integration.servlet.ServletApi;

/** A method rule's rejection whose exception has come out of a request's code. */
final class RejectedMethod {
  private final Decision decision;

  RejectedMethod(Decision decision) {
    this.decision = decision;
  }

  /**
   * Sends the rule's response. Half an answer that is already sent cannot be replaced, and only the
   * exception makes the container break it off.
   */
  boolean answer(RequestAnswer answer, Object request, Object response, Object ownResponse) {
    if (ServletApi.COMMITTED.holds(response)) {
      return false;
    }
    answer.reject(decision, request, response, ownResponse);
    Object async = ServletApi.asyncContext(request);
    if (async != null) {
      ServletApi.COMPLETE_ASYNC.call(async);
    }
    return true;
  }
}
