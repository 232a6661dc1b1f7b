package dev.weir.console.server;

import java.io.IOException;
import java.io.InputStream;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hc.core5.http.io.entity.EntityUtils;
import org.apache.hc.core5.http.io.entity.InputStreamEntity;

/** The page's files, from the jar. They hold no data, so they need no token. */
final class Assets {
  /** The repeats are bounded, because the regex engine uses stack for each one. */
  private static final Pattern FILE =
      Pattern.compile("/assets/((?:[\\w-]+/){0,8}[\\w-]+(?:\\.\\w+){0,8}\\.(js|css|svg))");

  private Assets() {}

  static boolean covers(String path) {
    return path.equals("/") || path.startsWith("/assets/");
  }

  static Reply at(String path) throws IOException {
    if (path.equals("/")) {
      return read("index.html", "text/html");
    }
    Matcher file = FILE.matcher(path);
    if (!file.matches()) {
      throw missing();
    }
    switch (file.group(2)) {
      case "js":
        return read(file.group(1), "text/javascript");
      case "css":
        return read(file.group(1), "text/css");
      default:
        return read(file.group(1), "image/svg+xml");
    }
  }

  private static Reply read(String name, String type) throws IOException {
    try (InputStream in = Assets.class.getResourceAsStream("/console/" + name)) {
      if (in == null) {
        throw missing();
      }
      return Reply.of(type, EntityUtils.toByteArray(new InputStreamEntity(in, null)));
    }
  }

  private static Refusal missing() {
    return new Refusal(404, "the page has no such file");
  }
}
