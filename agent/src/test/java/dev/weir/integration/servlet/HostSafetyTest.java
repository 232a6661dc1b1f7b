package dev.weir.integration.servlet;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.http.RequestPath;
import dev.weir.reflect.Property;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.lang.ref.WeakReference;
import java.lang.reflect.Proxy;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.Collections;
import java.util.Map;
import javax.servlet.http.HttpServletRequest;
import org.junit.jupiter.api.Test;
import org.springframework.mock.web.MockHttpServletRequest;
import org.springframework.mock.web.MockHttpServletResponse;

class HostSafetyTest {
  private final Guarded app = new Guarded("default: {limit: 1/min}");

  @Test
  void aFailureLetsTheRequestThroughAndIsReported() {
    var broken =
        new MockHttpServletRequest("GET", "/x") {
          @Override
          public String getServletPath() {
            throw new NoClassDefFoundError("half deployed");
          }
        };
    assertThat(app.enterFilter(broken, new MockHttpServletResponse())).isNull();
    assertThat(app.log.toString(UTF_8)).contains("ERROR", "half deployed");
    assertThat(app.health.degraded()).isTrue();

    assertThat(app.statuses(request -> {}, request -> {})).containsExactly(200, 429);
    assertThat(app.health.degraded()).isFalse();
  }

  @Test
  void aRequestThatIsNotHttpPasses() {
    assertThat(app.enterServlet(this, "request", "response")).isNull();
    assertThat(app.health.problems()).isEmpty();
  }

  @Test
  void anOrdinaryRequestGetsNoAttribute() {
    var request = Guarded.request("GET", "/x");
    serve(request);
    assertThat(Collections.list(request.getAttributeNames())).isEmpty();
  }

  @Test
  void anAsyncRequestsAttributeSerializesAsAnEmptyMap() throws Exception {
    var request = Guarded.request("GET", "/x");
    request.setAsyncStarted(true);
    serve(request);
    var bytes = new ByteArrayOutputStream();
    try (var out = new ObjectOutputStream(bytes)) {
      out.writeObject(request.getAttribute(request.getAttributeNames().nextElement()));
    }
    assertThat(bytes.toString(UTF_8)).doesNotContain("weir");
    assertThat(new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject())
        .isEqualTo(Map.of());
  }

  @Test
  void aRedeployedApplicationIsCollected() throws Exception {
    assertCollected(serveFromOwnCopyOfTheApi());
  }

  @Test
  void aDetachedWeirIsCollected() throws Exception {
    assertCollected(readWithOwnCopyOfWeir());
  }

  private void serve(Object request) {
    app.around(app.enterServlet(request, request, new MockHttpServletResponse()), () -> {});
  }

  private WeakReference<ClassLoader> serveFromOwnCopyOfTheApi() throws Exception {
    try (var loader = copyOf(HttpServletRequest.class)) {
      Map<String, String> answers = Map.of("getMethod", "GET", "getRemoteAddr", "192.0.2.1");
      serve(
          Proxy.newProxyInstance(
              loader,
              new Class<?>[] {loader.loadClass(HttpServletRequest.class.getName())},
              (proxy, method, arguments) ->
                  method.getReturnType() == boolean.class ? false : answers.get(method.getName())));
      assertThat(app.health.problems()).isEmpty();
      return new WeakReference<>(loader);
    }
  }

  private static WeakReference<ClassLoader> readWithOwnCopyOfWeir() throws Exception {
    try (var loader = copyOf(RequestPath.class)) {
      var request = Guarded.request("GET", "/x");
      var path = loader.loadClass(RequestView.class.getName());
      var read =
          loader
              .loadClass(Property.class.getName())
              .getDeclaredMethod("read", Object.class, String.class);

      read.setAccessible(true);
      assertThat(
              path.getMethod("path").invoke(path.getConstructor(Object.class).newInstance(request)))
          .isEqualTo("/x");
      assertThat(read.invoke(null, request, "method")).isEqualTo("GET");
      return new WeakReference<>(loader);
    }
  }

  private static URLClassLoader copyOf(Class<?> type) {
    URL location = type.getProtectionDomain().getCodeSource().getLocation();
    return new URLClassLoader(new URL[] {location}, ClassLoader.getPlatformClassLoader());
  }

  private static void assertCollected(WeakReference<ClassLoader> loader) {
    for (int i = 0; i < 10 && !loader.refersTo(null); i++) {
      System.gc();
    }
    assertThat(loader.get()).isNull();
  }
}
