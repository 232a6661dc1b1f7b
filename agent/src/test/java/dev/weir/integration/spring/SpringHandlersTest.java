package dev.weir.integration.spring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.integration.servlet.Guarded;
import java.util.concurrent.Callable;
import javax.servlet.http.HttpServletRequest;
import javax.servlet.http.HttpServletResponse;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.mock.web.MockHttpServletResponse;
import org.springframework.web.method.HandlerMethod;
import org.springframework.web.servlet.HandlerMapping;
import org.springframework.web.servlet.ModelAndView;
import org.springframework.web.servlet.mvc.Controller;
import org.springframework.web.servlet.resource.ResourceHttpRequestHandler;

public class SpringHandlersTest {
  public static class BaseController implements Callable<String> {
    @Override
    public String call() {
      return "report";
    }
  }

  public static class ReportController extends BaseController {}

  public static class OldController implements Controller {
    @Override
    public ModelAndView handleRequest(HttpServletRequest request, HttpServletResponse response) {
      return null;
    }
  }

  @Test
  void staticFilesAreNotEndpoints() {
    var app = blocking("'*'");
    assertThat(rejectsHandler(app, new ResourceHttpRequestHandler())).isFalse();
    assertThat(app.health.problems()).isEmpty();
  }

  @Test
  void anInheritedHandlerHasTheSubclassNameAndNeverAProxyName() throws Exception {
    var app = blocking("spring.ReportController.call");
    var call = Callable.class.getMethod("call");
    var bean = new ReportController();
    assertThat(rejectsHandler(app, new HandlerMethod(bean, call))).isTrue();
    assertThat(rejectsHandler(app, new HandlerMethod(proxy(bean, true), call))).isTrue();
    assertThat(rejectsHandler(app, new HandlerMethod(proxy(bean, false), call))).isTrue();
    assertThat(rejectsHandler(app, new HandlerMethod(new BaseController(), call))).isFalse();
    assertThat(app.health.problems()).isEmpty();
  }

  @Test
  void anOldStyleControllerIsNamedByItsClass() {
    var app = blocking("spring.OldController.handleRequest");
    assertThat(rejectsHandler(app, new OldController())).isTrue();
    assertThat(rejectsHandler(app, proxy(new OldController(), false))).isTrue();
  }

  @ParameterizedTest
  @CsvSource({
    "/login.json,      ,            /login.*,     /login",
    "/LOGIN,           ,            /login,       /login",
    "/api,             /login.json, /login.*,     /api/login",
    "/user/admin.json, ,            /user/{id}.*, /user/admin",
    "/user/admin,      ,            /user/{id},",
    "/a/b,             ,            /**,"
  })
  void findsTheDeclaredPath(String servletPath, String pathInfo, String pattern, String declared) {
    var request = Guarded.request("GET", servletPath);
    request.setPathInfo(pathInfo);
    request.setAttribute(HandlerMapping.BEST_MATCHING_PATTERN_ATTRIBUTE, pattern);
    assertThat(SpringHandlers.declaredPath(request)).isEqualTo(declared);
  }

  @Test
  void aSuffixSharesTheCountOfTheDeclaredPath() {
    var app = new Guarded("rules: [{uri: /login, limit: 2/min}]");
    assertThat(rejectsHandler(app, new OldController(), "/login", "/login")).isFalse();
    assertThat(rejectsHandler(app, new OldController(), "/login.json", "/login.*")).isFalse();
    assertThat(rejectsHandler(app, new OldController(), "/login.xml", "/login.*")).isTrue();
  }

  private static Guarded blocking(String name) {
    return new Guarded("rules: [{name: " + name + ", limit: 0/min}]");
  }

  private static Object proxy(Object bean, boolean bySubclass) {
    var factory = new ProxyFactory(bean);
    factory.setProxyTargetClass(bySubclass);
    return factory.getProxy();
  }

  private static boolean rejectsHandler(Guarded app, Object handler) {
    return rejectsHandler(app, handler, "/x", "/x");
  }

  private static boolean rejectsHandler(Guarded app, Object handler, String path, String pattern) {
    var request = Guarded.request("GET", path);
    request.setAttribute(HandlerMapping.BEST_MATCHING_PATTERN_ATTRIBUTE, pattern);
    var response = new MockHttpServletResponse();
    app.around(
        app.checkpoints.enterHandler(request, response, handler, new SpringHandlers()), () -> {});
    return response.getStatus() == 429;
  }
}
