package dev.weir.integration.jsp;

import dev.weir.integration.servlet.AppScan;
import dev.weir.integration.servlet.MappedServlet;
import dev.weir.integration.servlet.ServletApi;
import dev.weir.inventory.DeclaredEndpoint;
import dev.weir.inventory.Endpoint;
import java.io.InputStream;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Scanner;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Lists the JSPs among one application's files, and tells the pages from their fragments. */
final class PageFiles {
  private static final Pattern NOT_PAGES = Pattern.compile("/(META-INF|WEB-INF/(classes|lib))/");

  /** The include directive, and tags such as jsp:include and c:import, up to their path's end. */
  private static final Pattern INCLUDE =
      Pattern.compile(
          "<(?:%@\\s{0,99}|\\w{1,20}:(?:directive\\.)?)(?:include|import)\\s[^<>]{0,200}?"
              + "(?:file|page|url)\\s{0,9}=\\s{0,9}[\"']([^\"'?]{1,500})");

  /** An application may keep its uploads beside its pages. */
  private static final int MAX_FOLDERS = 2_000;

  private static final int MAX_CHARS_BETWEEN_INCLUDES = 256 * 1024;

  /** What each file includes. A file is read once, as an application may have thousands. */
  private final Map<String, List<String>> includes = new HashMap<>();

  private @Nullable List<DeclaredEndpoint> pages;

  void list(AppScan scan) {
    // Folders cost too much to read at each of the quick retries.
    if (pages == null || !scan.retry) {
      pages =
          scan.servlets.stream().anyMatch(Pages::isEngine)
              ? in(scan.context)
              : Collections.emptyList();
    }
    scan.found.addAll(pages);
  }

  /** The JSPs of a {@code ServletContext}. */
  List<DeclaredEndpoint> in(Object context) {
    List<String> files = files(context);
    includes.keySet().retainAll(new HashSet<>(files));
    Set<String> included = new HashSet<>();
    for (String file : files) {
      included.addAll(includes.computeIfAbsent(file, unread -> read(context, file)));
    }
    List<DeclaredEndpoint> found = new ArrayList<>();
    for (String file : files) {
      if (!file.endsWith(".jspf")) {
        found.add(declared(context, file, included.contains(file)));
      }
    }
    return found;
  }

  private static List<String> files(Object context) {
    List<String> files = new ArrayList<>();
    Deque<String> folders = new ArrayDeque<>(Collections.singleton("/"));
    for (int read = 0; read < MAX_FOLDERS && !folders.isEmpty(); read++) {
      Set<?> paths = (Set<?>) ServletApi.RESOURCE_PATHS.call(context, folders.remove());
      for (Object each : paths == null ? Collections.emptySet() : paths) {
        String path = each.toString();
        if (path.endsWith(".jsp") || path.endsWith(".jspx") || path.endsWith(".jspf")) {
          files.add(path);
        } else if (path.endsWith("/") && !NOT_PAGES.matcher(path).matches()) {
          folders.add(path);
        }
      }
    }
    return files;
  }

  private static List<String> read(Object context, String file) {
    InputStream source = (InputStream) ServletApi.RESOURCE.call(context, file);
    return source == null ? Collections.emptyList() : includedBy(file, source);
  }

  /** The paths, within the application, that this file's source includes. It closes the stream. */
  static List<String> includedBy(String file, InputStream source) {
    List<String> paths = new ArrayList<>();
    try (Scanner text = new Scanner(source, "UTF-8")) {
      while (text.findWithinHorizon(INCLUDE, MAX_CHARS_BETWEEN_INCLUDES) != null) {
        try {
          URI target = uri(file).resolve(uri(text.match().group(1))).normalize();
          if (!target.isAbsolute()) {
            paths.add(target.getPath());
          }
        } catch (URISyntaxException ignored) {
          // It is no path, so it names none of the application's files.
        }
      }
    }
    return paths;
  }

  private static URI uri(String path) throws URISyntaxException {
    return new URI(null, null, path, null);
  }

  private static DeclaredEndpoint declared(Object context, String path, boolean included) {
    boolean hidden = path.startsWith("/WEB-INF/");
    return new DeclaredEndpoint(
        included || hidden ? Endpoint.FRAGMENT : Pages.KIND,
        path,
        "service",
        Collections.emptyList(),
        hidden
            ? Collections.emptyList()
            : Collections.singletonList(MappedServlet.whole(context, path)));
  }
}
