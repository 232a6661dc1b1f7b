package dev.weir.integration.servlet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import javax.servlet.AsyncContext;
import org.junit.jupiter.api.Test;
import org.springframework.mock.web.MockHttpServletRequest;

class AsyncContextTest {
  @Test
  void aRequestThatAnotherThreadHasJustCompletedHasNone() {
    assertThat(ServletApi.asyncContext(refusing(false))).isNull();
  }

  @Test
  void aRefusalWhileTheRequestGoesOnIsAFailure() {
    assertThatIllegalStateException().isThrownBy(() -> ServletApi.asyncContext(refusing(true)));
  }

  private static Object refusing(boolean goesOn) {
    MockHttpServletRequest request =
        new MockHttpServletRequest() {
          @Override
          public AsyncContext getAsyncContext() {
            setAsyncStarted(goesOn);
            throw new IllegalStateException("Async not started");
          }
        };
    request.setAsyncStarted(true);
    return request;
  }
}
