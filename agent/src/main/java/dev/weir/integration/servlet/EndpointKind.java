package dev.weir.integration.servlet;

import dev.weir.http.DeclaredEndpoint;
import java.util.List;

/** Lists one framework's endpoints. It reads what the application has built, and builds nothing. */
public interface EndpointKind {
  /**
   * Adds the endpoints that are reached through this servlet, if it is the framework's.
   *
   * @return false if the framework has not started yet, and is to be asked again soon
   */
  boolean list(MappedServlet servlet, List<DeclaredEndpoint> found);
}
