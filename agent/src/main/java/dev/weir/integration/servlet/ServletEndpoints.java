package dev.weir.integration.servlet;

import dev.weir.http.DeclaredEndpoint;
import dev.weir.http.EndpointNamer;
import dev.weir.integration.jsp.Pages;
import java.util.Collections;
import java.util.List;

/** A plain servlet has an endpoint for each verb that it implements, or else one for all. */
final class ServletEndpoints implements EndpointKind {
  /** A compiled JSP is a servlet too. */
  static String kindOf(Class<?> servlet) {
    return EndpointNamer.ownName(servlet).startsWith("/") ? Pages.KIND : "servlet";
  }

  @Override
  public boolean list(MappedServlet servlet, List<DeclaredEndpoint> found) {
    ServletClasses.verbsByMethod(servlet.type())
        .forEach(
            (method, verb) -> {
              List<String> verbs =
                  verb.isEmpty() ? Collections.emptyList() : Collections.singletonList(verb);
              found.add(
                  new DeclaredEndpoint(
                      kindOf(servlet.type()), servlet.type(), method, verbs, servlet.uris()));
            });
    return true;
  }
}
