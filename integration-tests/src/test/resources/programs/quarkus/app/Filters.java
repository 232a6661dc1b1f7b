package dev.weir.fixture.quarkus.stock;

import dev.weir.fixture.desk.Linger;
import io.vertx.core.http.HttpMethod;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import jakarta.enterprise.event.Observes;
import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.core.SecurityContext;
import java.security.Principal;
import org.jboss.resteasy.reactive.server.ServerExceptionMapper;
import org.jboss.resteasy.reactive.server.ServerRequestFilter;

/** What runs before and after the resource methods, and one route of Vert.x's own. */
public class Filters {
  void addRoutes(@Observes Router router) {
    router.route().order(-1).handler(Filters::answerEarly);
    router.get("/routes/:id").handler(routing -> routing.end("route"));
  }

  @ServerRequestFilter(preMatching = true)
  public void signIn(ContainerRequestContext request) {
    request.setProperty("tenant", request.getHeaderString("X-Tenant"));
    String user = request.getHeaderString("X-User");
    if (user != null) {
      request.setSecurityContext(new SignedIn(user));
    }
  }

  @ServerExceptionMapper({IllegalArgumentException.class, IllegalStateException.class})
  public Response errorPage() {
    return Response.serverError().entity("the app's error page").build();
  }

  private static void answerEarly(RoutingContext routing) {
    String origin = routing.request().getHeader("Origin");
    if (origin != null) {
      routing.response().putHeader("Access-Control-Allow-Origin", origin);
    }
    if (routing.request().method().equals(HttpMethod.OPTIONS)) {
      routing.response().setStatusCode(204).end();
    } else if (routing.request().path().equals("/filter-login")) {
      routing.end("answered by the filter");
    } else if (routing.request().getHeader("X-Linger") != null) {
      routing.addBodyEndHandler(sent -> Linger.here());
      // While it reads a request, Vert.x keeps the answer back.
      routing.vertx().setTimer(1, timer -> routing.next());
    } else {
      routing.next();
    }
  }

  private record SignedIn(String name) implements SecurityContext {
    @Override
    public Principal getUserPrincipal() {
      return () -> name;
    }

    @Override
    public boolean isUserInRole(String role) {
      return false;
    }

    @Override
    public boolean isSecure() {
      return false;
    }

    @Override
    public String getAuthenticationScheme() {
      return "header";
    }
  }
}
