package dev.weir.integration.servlet;

import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The token of the first filter or servlet behind a compressing filter. Such a filter may finish
 * its stream whatever is thrown, which commits an empty 200. So a method's rejection is answered
 * just before its exception gets there, and the exception then goes on.
 */
final class EncoderGuard implements BiConsumer<@Nullable Object, @Nullable Throwable> {
  private final ServletCheckpoints checkpoints;
  private final ServletCall call;
  private final Object request;
  private final Object response;

  EncoderGuard(ServletCheckpoints checkpoints, ServletCall call, Object request, Object response) {
    this.checkpoints = checkpoints;
    this.call = call;
    this.request = request;
    this.response = response;
  }

  @Override
  public void accept(@Nullable Object returned, @Nullable Throwable thrown) {
    try {
      if (thrown != null && Dispatch.of(request).canBeRejected()) {
        checkpoints.answer(call, thrown, request, response);
      }
    } catch (Throwable failure) {
      ServletCheckpoints.report(checkpoints.requests.entryHealth, failure);
    }
  }
}
