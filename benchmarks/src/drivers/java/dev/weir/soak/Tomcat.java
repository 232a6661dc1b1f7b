package dev.weir.soak;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.it.harness.App;
import dev.weir.it.harness.Jdk;
import dev.weir.it.harness.Program;
import dev.weir.it.harness.Request;
import dev.weir.it.harness.Response;
import dev.weir.it.harness.ServletApi;
import dev.weir.it.harness.War;
import dev.weir.it.harness.WholeTomcat;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.UUID;

/**
 * A whole Tomcat with two copies of the shop: one stays up, and its manager redeploys the other. A
 * third app has a small pool of connections.
 */
final class Tomcat implements Program {
  static final String STEADY = "/shop";
  static final String REDEPLOYED = "/second";
  static final String POOL = "/pool";

  private final Program whole = new WholeTomcat("9.0.117", Jdk.JDK17);
  private final String password = UUID.randomUUID().toString();

  @Override
  public Jdk jdk() {
    return whole.jdk();
  }

  @Override
  public List<String> install(Path folder, int port) throws IOException {
    List<String> arguments = new ArrayList<>();
    // As catalina.sh does, so that Tomcat can clean up after an app.
    for (String opened :
        List.of(
            "java.base/java.lang",
            "java.base/java.io",
            "java.base/java.util",
            "java.base/java.util.concurrent",
            "java.rmi/sun.rmi.transport")) {
      arguments.add("--add-opens=" + opened + "=ALL-UNNAMED");
    }
    arguments.addAll(whole.install(folder, port));
    Path home = folder.resolve("tomcat");
    Path apps = Files.createDirectory(home.resolve("apps"));
    Files.move(home.resolve("webapps/manager"), apps.resolve("manager"));
    for (Path root : List.of(Path.of(apps + STEADY), Path.of(apps + REDEPLOYED), war(folder))) {
      War.SHOP.unpack(root, ServletApi.JAVAX);
    }
    War.POOL.unpack(Path.of(apps + POOL), ServletApi.JAVAX);
    Files.writeString(
        home.resolve("conf/tomcat-users.xml"),
        "<tomcat-users><user username='soak' password='%s' roles='manager-script'/></tomcat-users>"
            .formatted(password));

    // Tomcat's threads are fixed in number, so that they do not count as growth.
    String connector = "maxThreads='100' minSpareThreads='100' maxKeepAliveRequests='-1' ";
    Path serverXml = home.resolve("conf/server.xml");
    Files.writeString(
        serverXml,
        Files.readString(serverXml)
            .replace("port=\"" + port + "\"", connector + "port=\"" + port + "\"")
            .replace("appBase=\"webapps\"", "appBase=\"apps\"")
            .replace("autoDeploy=\"true\"", "autoDeploy=\"false\"")
            .replaceFirst("<Valve [^>]*AccessLogValve[^>]*>", ""));
    return arguments;
  }

  void redeploy(App app) throws IOException {
    String war = URLEncoder.encode("file:" + war(app.rulesFile().getParent()), UTF_8);
    manage(app, "undeploy?path=" + REDEPLOYED);
    manage(app, "deploy?path=" + REDEPLOYED + "&war=" + war);
  }

  /** Returns once Tomcat has deployed its apps, which it does after it opens the port. */
  void awaitApps(App app) throws IOException {
    manage(app, "list");
  }

  private void manage(App app, String command) throws IOException {
    String login = Base64.getEncoder().encodeToString(("soak:" + password).getBytes(UTF_8));
    Request request =
        Request.get("/manager/text/" + command)
            .with("Authorization", "Basic " + login)
            .with("Accept-Language", "en");
    Response response = app.send(request);
    if (!response.body().startsWith("OK")) {
      throw new IOException(command + ": " + response.status() + " " + response.body());
    }
  }

  private static Path war(Path folder) {
    return folder.resolve("war");
  }
}
