package dev.weir.integration.jsp;

import dev.weir.integration.servlet.MappedServlet;
import dev.weir.reflect.Types;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** JSPs. One is named after its compiled class, so that only pages which exist have a name. */
public final class Pages {
  static final String KIND = "jsp";

  private static final String JASPER_PACKAGE = "org.apache.jsp.";

  /** Wasp is Payara's fork of Jasper. */
  static final Pattern ENGINE = Pattern.compile("(jasper|wasp)\\.servlet\\.JspServlet$");

  /** Jasper writes a dot as an underscore, and other punctuation as one with four hex digits. */
  private static final Pattern MANGLED =
      Pattern.compile("_((?:00[2-7ab]|30[01]|ff[0-5])[0-9a-f])?");

  /** A name that cannot begin an identifier, or is a keyword, gets an underscore besides. */
  private static final Pattern PADDING = Pattern.compile("^_(?!005f)|_$");

  private Pages() {}

  /** The path within its application of the page that was compiled to this class. */
  public static String pathOf(String className) {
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
    return Types.isA(servlet.type, ENGINE.asPredicate());
  }
}
