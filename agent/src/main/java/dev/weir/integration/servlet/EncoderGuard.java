package dev.weir.integration.servlet;

import dev.weir.base.Layer;
import dev.weir.http.Enforcement;
import dev.weir.http.HttpCall;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The token of the first filter or servlet behind a compressing filter. Such a filter may finish
 * its stream whatever is thrown, which commits an empty 200. So a method's rejection is answered
 * just before its exception gets there, and the exception then goes on.
 */
final class EncoderGuard implements BiConsumer<@Nullable Object, @Nullable Throwable> {
  private final HttpCall call;
  private final Object request;
  private final Object response;
  private final Layer health;

  EncoderGuard(HttpCall call, Object request, Object response, Layer health) {
    this.call = call;
    this.request = request;
    this.response = response;
    this.health = health;
  }

  @Override
  public void accept(@Nullable Object returned, @Nullable Throwable thrown) {
    try {
      if (thrown != null && Dispatch.of(request).canBeRejected()) {
        call.answer(thrown, request, response);
      }
    } catch (Throwable failure) {
      Enforcement.report(health, failure);
    }
  }
}
