package dev.weir.integration.servlet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.base.TestBed;
import dev.weir.engine.Engine;
import dev.weir.http.HttpCheckpoints;
import dev.weir.store.Store;
import dev.weir.store.memory.MemoryStore;
import dev.weir.weave.Hook;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.stream.Stream;
import javax.servlet.http.HttpServletRequest;
import javax.servlet.http.HttpServletResponse;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.mock.web.MockHttpServletResponse;

/** Makes one thing that a request depends on throw, while all the others work. */
class FaultInjectionTest {
  private static final int REQUESTS = 50;
  private static final String RULES =
      """
      response: {headers: {X-Error: throttled}}
      rules: [{uri: /x, limit: 1/h, by: 'header:X-Key', concurrency: 1, count-when: {status: 200}}]
      """;

  private final TestBed bed = new TestBed();
  private final Store store = breakable(Store.class, new MemoryStore(1 << 20, bed, bed.health));
  private final Engine engine = new Engine(store, bed, bed.health);
  private final Guarded app = new Guarded(RULES);
  private final HttpCheckpoints requests = new HttpCheckpoints(engine, bed.health);
  private final ServletCheckpoints checkpoints = Guarded.servlets(engine, requests, bed.health);
  private String brokenMethod = "";
  private Throwable fault = new IllegalStateException("injected");
  private int appStatus = 200;

  static Stream<Arguments> beforeTheVerdict() {
    // An exception from a header is a missing key, or a client could switch the rule off.
    return Stream.concat(
        faultsIn("getMethod", "getServletPath", "take"),
        faultsIn("getHeader").filter(fault -> fault.get()[1] instanceof Error));
  }

  static Stream<Arguments> whileRejecting() {
    return faultsIn("resetBuffer", "setStatus", "setContentType", "getOutputStream");
  }

  static Stream<Arguments> afterTheApp() {
    return faultsIn("getStatus", "isAsyncStarted", "settle");
  }

  static Stream<Arguments> inTheListener() {
    return faultsIn("run");
  }

  private static Stream<Arguments> faultsIn(String... methods) {
    List<Throwable> faults =
        List.of(
            new UnsupportedOperationException("injected"),
            new NoClassDefFoundError("injected"),
            new StackOverflowError("injected"),
            new OutOfMemoryError("injected"));
    return Stream.of(methods).flatMap(name -> faults.stream().map(e -> Arguments.of(name, e)));
  }

  @BeforeEach
  void publish() {
    engine.publish(app.engine.snapshot());
  }

  @ParameterizedTest
  @MethodSource({"beforeTheVerdict", "whileRejecting"})
  void aRequestOverItsLimitGoesThroughUnmarked(String method, Throwable thrown) throws IOException {
    assertThat(get().getContentAsString()).isEqualTo("app");
    inject(method, thrown);
    for (int i = 0; i < REQUESTS; i++) {
      MockHttpServletResponse response = get();
      assertThat(response.getStatus()).isEqualTo(200);
      assertThat(response.getContentAsString()).isEqualTo("app");
      assertThat(response.getHeaders("Set-Cookie")).containsExactly("a=1", "b=2");
      assertThat(response.getHeaderNames())
          .doesNotContain("Retry-After", "X-Error", "Content-Type", "X-RateLimit-Remaining");
    }
    assertLoudButBrief();
    assertRecoversWith(429);
  }

  @ParameterizedTest
  @MethodSource("afterTheApp")
  void aFailureAfterTheAppLeavesItsAnswerAndFreesItsPlace(String method, Throwable thrown)
      throws IOException {
    appStatus = 404;
    inject(method, thrown);
    for (int i = 0; i < REQUESTS; i++) {
      assertThat(get().getStatus()).isEqualTo(404);
      bed.advance(3_600_000);
    }
    assertLoudButBrief();
    assertRecoversWith(404);
  }

  @ParameterizedTest
  @MethodSource("inTheListener")
  void aBrokenListenerChangesNoResponse(String method, Throwable thrown) throws IOException {
    Runnable listener = breakable(Runnable.class, () -> {});
    engine.onBlocked(blocked -> listener.run());
    inject(method, thrown);
    assertThat(get().getStatus()).isEqualTo(200);
    for (int i = 0; i < REQUESTS; i++) {
      assertThat(get().getStatus()).isEqualTo(429);
    }
    assertLoudButBrief();
    assertRecoversWith(429);
  }

  @Test
  void aRejectionThatHasBegunToLeaveIsNotFollowedByTheApp() throws IOException {
    get();
    var response =
        new MockHttpServletResponse() {
          @Override
          public void setContentType(String type) {
            setCommitted(true);
            throw new NoClassDefFoundError("injected");
          }
        };

    assertThat(get(response).getStatus()).isEqualTo(429);
    assertThat(response.getContentAsString()).isEmpty();
    assertThat(bed.log()).anyMatch(line -> line.contains("ERROR") && line.contains("injected"));
  }

  @Test
  void aFailureToTimeARequestEndsThoughNoRuleReadsOutcomes() throws IOException {
    app.load("default: {limit: 10/h}");
    publish();
    requests.startInventory(true);
    inject("isAsyncStarted", new NoClassDefFoundError("injected"));
    assertThat(get().getStatus()).isEqualTo(200);
    assertThat(bed.health.degraded()).isTrue();
    assertRecoversWith(200);
  }

  @Test
  void aRequestThatIsOnlyTimedEndsNoAlarmAboutOutcomes() throws IOException {
    requests.startInventory(true);
    inject("getStatus", new UnsupportedOperationException("injected"));
    get();
    Object token =
        checkpoints.enterServlet(this, Guarded.request("GET", "/y"), new MockHttpServletResponse());
    Guarded.exit(token, null);
    assertThat(bed.health.problems()).singleElement().asString().contains("how a request ended");
  }

  private void inject(String method, Throwable thrown) {
    brokenMethod = method;
    fault = thrown;
  }

  private void assertLoudButBrief() {
    // Two layers may notice, and each may fail and recover three times aloud.
    assertThat(bed.log())
        .hasSizeLessThanOrEqualTo(12)
        .first()
        .asString()
        .contains("ERROR", "injected");
    bed.advance(30_000);
    bed.health.tick();
    assertThat(bed.log()).last().asString().contains("more failures in the last 30 s");
  }

  private void assertRecoversWith(int status) throws IOException {
    brokenMethod = "";
    assertThat(get().getStatus()).isEqualTo(status);
    assertThat(bed.health.degraded()).as("%s", bed.health.problems()).isFalse();
    assertThat(bed.log()).anyMatch(line -> line.contains("recovered"));
  }

  private MockHttpServletResponse get() throws IOException {
    return get(new MockHttpServletResponse());
  }

  /** Through a filter to a servlet, with cookies that something before Weir has set. */
  private MockHttpServletResponse get(MockHttpServletResponse response) throws IOException {
    var sent = Guarded.request("GET", "/x");
    sent.addHeader("X-Key", "k");
    response.addHeader("Set-Cookie", "a=1");
    response.addHeader("Set-Cookie", "b=2");
    Object in = breakable(HttpServletRequest.class, sent);
    Object out = breakable(HttpServletResponse.class, response);
    Object token = checkpoints.enterFilter(in, out);
    if (token == Hook.SKIP) {
      return response;
    }
    Object inner = checkpoints.enterServlet(this, in, out);
    if (inner != Hook.SKIP) {
      if (appStatus != 200) {
        response.setStatus(appStatus);
      }
      response.getWriter().print("app");
    }
    if (token != null) {
      Guarded.exit(token, null);
    }
    return response;
  }

  private <T> T breakable(Class<T> type, T working) {
    return type.cast(
        Proxy.newProxyInstance(
            getClass().getClassLoader(),
            new Class<?>[] {type},
            (proxy, method, arguments) -> {
              if (method.getName().equals(brokenMethod)) {
                throw fault;
              }
              try {
                return method.invoke(working, arguments);
              } catch (InvocationTargetException e) {
                throw e.getCause();
              }
            }));
  }
}
