package dev.weir.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonElement;
import com.google.gson.JsonParser;
import dev.weir.console.server.TokenFile;
import dev.weir.rule.settings.ConsoleSettings;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Reader;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Asks the console that a rules file names, from another process. */
public final class ConsoleClient {
  private static final int TIMEOUT_MILLIS = 10_000;

  private final ConsoleSettings settings;
  private final TokenFile tokenFile;

  public ConsoleClient(ConsoleSettings settings, Path dataDir) {
    this.settings = settings;
    this.tokenFile = new TokenFile(dataDir);
  }

  /** An IOException's message gives the cause and the fix. */
  public List<String> endpointNames() throws IOException {
    if (settings.port == 0) {
      throw new IOException("console.listen has port 0, so the console cannot be found; set one");
    }
    String host = settings.host.replaceFirst("^(0\\.0\\.0\\.0|\\[::])$", "127.0.0.1");
    String address = "http://" + host + ":" + settings.port;
    HttpURLConnection http =
        (HttpURLConnection)
            URI.create(address + "/api/endpoints").toURL().openConnection(Proxy.NO_PROXY);
    http.setConnectTimeout(TIMEOUT_MILLIS);
    http.setReadTimeout(TIMEOUT_MILLIS);
    http.setInstanceFollowRedirects(false);
    http.setRequestProperty("Authorization", "Bearer " + token());
    try {
      if (http.getResponseCode() != HttpURLConnection.HTTP_UNAUTHORIZED) {
        return names(http);
      }
    } catch (IOException | RuntimeException e) {
      throw new IOException(
          "no console answers at " + address + " (" + e + "); start the app with this file", e);
    } finally {
      http.disconnect();
    }
    throw new IOException(
        "the console at " + address + " refused the token; use the app's file and environment");
  }

  private static List<String> names(HttpURLConnection http) throws IOException {
    List<String> names = new ArrayList<>();
    try (Reader body = new InputStreamReader(http.getInputStream(), UTF_8)) {
      for (JsonElement endpoint : JsonParser.parseReader(body).getAsJsonArray()) {
        names.add(endpoint.getAsJsonObject().get("name").getAsString());
      }
    }
    return names;
  }

  private String token() throws IOException {
    String given = settings.viewerToken != null ? settings.viewerToken : settings.token;
    try {
      return given != null ? given : tokenFile.read();
    } catch (NoSuchFileException e) {
      throw new IOException(tokenFile.path() + " is missing; start the app with this file", e);
    } catch (IOException e) {
      throw new IOException("cannot read the token (" + e + "); run this as the app's user", e);
    }
  }
}
