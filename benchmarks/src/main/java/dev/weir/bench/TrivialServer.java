package dev.weir.bench;

import jakarta.servlet.Filter;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import org.apache.catalina.Context;
import org.apache.catalina.LifecycleException;
import org.apache.catalina.startup.Tomcat;
import org.apache.tomcat.util.descriptor.web.FilterDef;
import org.apache.tomcat.util.descriptor.web.FilterMap;

/** Tomcat with a servlet that does next to nothing. Arguments: the port, and then any options. */
public final class TrivialServer {
  public static final String PATH = "/api/report";

  /** Where the filters are: a limit that is never reached, one of 1/h, and a constant rejection. */
  public static final String LIMITED_PATH = "/api/limits";

  public static final String FLOODED_PATH = "/api/floods";
  public static final String CLOSED_PATH = "/api/closed";

  /** The argument that adds the filters. */
  public static final String FILTERS = "filters";

  /** Another argument. A pool that may grow keeps as many threads as its worst stall called for. */
  public static final String FIXED_POOL = "fixed-pool";

  /** One for each of wrk's connections. */
  private static final String THREADS = "16";

  private TrivialServer() {}

  public static void main(String[] args) throws LifecycleException {
    Tomcat tomcat = new Tomcat();
    tomcat.setPort(Integer.parseInt(args[0]));
    tomcat.getConnector().setProperty("address", "127.0.0.1");
    // Reconnecting would add work that hides a limiter's cost.
    tomcat.getConnector().setProperty("maxKeepAliveRequests", "-1");
    if (List.of(args).contains(FIXED_POOL)) {
      tomcat.getConnector().setProperty("minSpareThreads", THREADS);
      tomcat.getConnector().setProperty("maxThreads", THREADS);
    }
    Context context = tomcat.addContext("", null);
    Tomcat.addServlet(context, "report", new ReportServlet());
    for (String path : List.of(PATH, LIMITED_PATH, FLOODED_PATH, CLOSED_PATH, "/")) {
      context.addServletMappingDecoded(path, "report");
    }
    if (List.of(args).contains(FILTERS)) {
      addFilter(
          context,
          LIMITED_PATH,
          new Bucket4jFilter(Bucket4jFilter.PER_MINUTE, Duration.ofMinutes(1)));
      addFilter(context, FLOODED_PATH, new Bucket4jFilter(1, Duration.ofHours(1)));
      addFilter(context, CLOSED_PATH, new ConstantRejection());
    }
    tomcat.start();
    // Otherwise the first collections, which come during the race, copy all that start-up made.
    System.gc();
    tomcat.getServer().await();
  }

  private static void addFilter(Context context, String path, Filter filter) {
    FilterDef definition = new FilterDef();
    definition.setFilterName(path);
    definition.setFilter(filter);
    context.addFilterDef(definition);
    FilterMap mapping = new FilterMap();
    mapping.setFilterName(path);
    mapping.addURLPattern(path);
    context.addFilterMap(mapping);
  }

  @SuppressWarnings("serial")
  private static final class ReportServlet extends HttpServlet {
    private static final byte[] BODY = "ok".getBytes(StandardCharsets.US_ASCII);

    @Override
    protected void doGet(HttpServletRequest request, HttpServletResponse response)
        throws IOException {
      response.getOutputStream().write(BODY);
    }
  }
}
