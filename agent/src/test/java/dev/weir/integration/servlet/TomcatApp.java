package dev.weir.integration.servlet;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.servlet.DispatcherType;
import jakarta.servlet.Filter;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletRequestWrapper;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.security.Principal;
import java.time.Duration;
import java.util.EnumSet;
import org.apache.catalina.Context;
import org.apache.catalina.LifecycleException;
import org.apache.catalina.startup.Tomcat;
import org.apache.tomcat.util.descriptor.web.ErrorPage;

/** A jakarta application at {@code /shop} on loopback, which calls Weir where woven code would. */
final class TomcatApp implements AutoCloseable {
  private final Tomcat tomcat = new Tomcat();
  private final HttpClient client =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private volatile Guarded weir;

  TomcatApp(Path dir) throws LifecycleException {
    tomcat.setBaseDir(dir.toString());
    tomcat.setSilent(true);
    tomcat.setPort(0);
    tomcat.getConnector().setProperty("address", "127.0.0.1");
    Context context = tomcat.addContext("/shop", dir.toString());
    Tomcat.addServlet(context, "front", new Front()).setAsyncSupported(true);
    Tomcat.addServlet(context, "target", new Target()).setAsyncSupported(true);
    context.addServletMappingDecoded("/", "front");
    context.addServletMappingDecoded("/target", "target");
    var errorPage = new ErrorPage();
    errorPage.setErrorCode(404);
    errorPage.setLocation("/target");
    context.addErrorPage(errorPage);
    context.addServletContainerInitializer(
        (classes, application) -> {
          var filter = application.addFilter("filter", filter());
          filter.setAsyncSupported(true);
          filter.addMappingForUrlPatterns(EnumSet.allOf(DispatcherType.class), true, "/*");
        },
        null);
    tomcat.start();
  }

  Guarded guard(String rules) {
    weir = new Guarded(rules);
    return weir;
  }

  HttpRequest.Builder to(String path) {
    int port = tomcat.getConnector().getLocalPort();
    return HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path))
        .timeout(Duration.ofSeconds(30));
  }

  HttpResponse<String> send(HttpRequest.Builder request) throws Exception {
    return client.send(request.build(), HttpResponse.BodyHandlers.ofString(UTF_8));
  }

  @Override
  public void close() throws LifecycleException {
    tomcat.stop();
    tomcat.destroy();
  }

  private void woven(Object answer, Guarded.Body<Exception> body) throws ServletException {
    try {
      weir.around(answer, body);
    } catch (Exception e) {
      throw new ServletException(e);
    }
  }

  private Filter filter() {
    return (request, response, chain) ->
        woven(
            weir.enterFilter(request, response),
            () -> {
              var http = (HttpServletRequest) request;
              var out = (HttpServletResponse) response;
              out.setHeader("Access-Control-Allow-Origin", "*");
              out.setHeader("X-Client-Port", "" + request.getRemotePort());
              if (http.getHeader("X-Take-Writer") != null) {
                out.setContentLength(5000);
                out.getWriter().print("banner");
              }
              chain.doFilter(signedIn(http), response);
            });
  }

  private static HttpServletRequest signedIn(HttpServletRequest request) {
    String user = request.getHeader("X-User");
    return new HttpServletRequestWrapper(request) {
      @Override
      public Principal getUserPrincipal() {
        return user == null ? null : () -> user;
      }
    };
  }

  private final class Front extends HttpServlet {
    @Override
    protected void service(HttpServletRequest request, HttpServletResponse response)
        throws ServletException {
      woven(weir.enterServlet(this, request, response), () -> run(request, response));
    }

    private void run(HttpServletRequest request, HttpServletResponse response)
        throws IOException, ServletException {
      switch (request.getServletPath()) {
        case "/forward" -> request.getRequestDispatcher("/target").forward(request, response);
        case "/include" -> request.getRequestDispatcher("/target").include(request, response);
        case "/error" -> response.sendError(404);
        case "/async" -> request.startAsync().dispatch("/target");
        case "/async-later" -> {
          var async = request.startAsync();
          async.start(() -> async.dispatch("/target"));
        }
        case "/gbk" -> {
          request.setCharacterEncoding("GBK");
          response.getOutputStream().write(request.getParameter("name").getBytes(UTF_8));
        }
        case "/raw" -> request.getInputStream().transferTo(response.getOutputStream());
        default -> response.getWriter().print("front");
      }
    }
  }

  private final class Target extends HttpServlet {
    @Override
    protected void service(HttpServletRequest request, HttpServletResponse response)
        throws ServletException {
      woven(weir.enterServlet(this, request, response), () -> response.getWriter().print("target"));
    }
  }
}
