package dev.weir.checkpoint;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** JSPs. One is named after its compiled class, so that only pages which exist have a name. */
final class Pages {
  static final String KIND = "jsp";

  private static final String JASPER_PACKAGE = "org.apache.jsp.";

  /** Wasp is Payara's fork of Jasper. */
  private static final Pattern ENGINE = Pattern.compile("(jasper|wasp)\\.servlet\\.JspServlet$");

  /** Jasper writes a dot as an underscore, and other punctuation as one with four hex digits. */
  private static final Pattern MANGLED =
      Pattern.compile("_((?:00[2-7ab]|30[01]|ff[0-5])[0-9a-f])?");

  /** A name that cannot begin an identifier, or is a keyword, gets an underscore besides. */
  private static final Pattern PADDING = Pattern.compile("^_(?!005f)|_$");

  private static final Pattern NOT_PAGES = Pattern.compile("/(META-INF|WEB-INF/(classes|lib))/");

  /** An application may keep its uploads beside its pages. */
  private static final int MAX_FOLDERS = 2_000;

  private Pages() {}

  static boolean isPage(Class<?> type) {
    return Types.named(type, "servlet.jsp.HttpJspPage") != null;
  }

  /** The path within its application of the page that was compiled to this class. */
  static String pathOf(String className) {
    StringBuilder path = new StringBuilder();
    int start = className.startsWith(JASPER_PACKAGE) ? JASPER_PACKAGE.length() : 0;
    for (String identifier : className.substring(start).split("\\.", -1)) {
      path.append('/').append(unmangled(PADDING.matcher(identifier).replaceAll("")));
    }
    return path.toString();
  }

  private static String unmangled(String identifier) {
    StringBuffer text = new StringBuffer();
    Matcher escape = MANGLED.matcher(identifier);
    while (escape.find()) {
      String hex = escape.group(1);
      char meant = hex == null ? '.' : (char) Integer.parseInt(hex, 16);
      boolean escaped = meant == '_' || !Character.isJavaIdentifierPart(meant);
      escape.appendReplacement(
          text, Matcher.quoteReplacement(escaped ? String.valueOf(meant) : "." + hex));
    }
    return escape.appendTail(text).toString();
  }

  static boolean isEngine(MappedServlet servlet) {
    return Types.isA(servlet.type(), ENGINE.asPredicate());
  }

  /** The pages among the files of a {@code ServletContext}. */
  static List<Declared> in(Object context) {
    List<Declared> found = new ArrayList<>();
    Deque<String> folders = new ArrayDeque<>(Collections.singleton("/"));
    for (int read = 0; read < MAX_FOLDERS && !folders.isEmpty(); read++) {
      Set<?> paths = (Set<?>) ServletApi.RESOURCE_PATHS.call(context, folders.remove());
      for (Object each : paths == null ? Collections.emptySet() : paths) {
        String path = each.toString();
        if (path.endsWith(".jsp") || path.endsWith(".jspx")) {
          found.add(declared(context, path));
        } else if (path.endsWith("/") && !NOT_PAGES.matcher(path).matches()) {
          folders.add(path);
        }
      }
    }
    return found;
  }

  private static Declared declared(Object context, String path) {
    List<String> uris =
        path.startsWith("/WEB-INF/")
            ? Collections.emptyList()
            : Collections.singletonList(MappedServlet.whole(context, path));
    return new Declared(KIND, path, ServletClasses.SERVICE, Collections.emptyList(), uris);
  }
}
