package dev.weir.it.harness;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** An nginx that serves a console with TLS, under a path, as the manual sets one up. */
public final class TlsProxy implements AutoCloseable {
  private static final Path DEBIAN = Path.of("/usr/sbin/nginx");
  private static final String CONFIG =
      """
      daemon off;
      master_process off;
      pid nginx.pid;
      events {}
      http {
        access_log off;
        client_body_temp_path .;
        proxy_temp_path .;
        fastcgi_temp_path .;
        uwsgi_temp_path .;
        scgi_temp_path .;
        server {
          listen 127.0.0.1:%d ssl;
          ssl_certificate %s;
          ssl_certificate_key %s;
          location /weir/ {
            proxy_pass http://127.0.0.1:%d/;
            proxy_http_version 1.1;
          }
        }
      }
      """;

  private final int port = Loopback.freePort();
  private final Child nginx;

  public TlsProxy(Path folder, int consolePort) throws IOException {
    Certificate certificate = Certificate.create(folder, "proxy");
    Files.writeString(
        folder.resolve("nginx.conf"),
        CONFIG.formatted(port, certificate.file(), certificate.key(), consolePort));
    String binary = Files.isExecutable(DEBIAN) ? DEBIAN.toString() : "nginx";
    List<String> command = List.of(binary, "-e", "stderr", "-p", "" + folder, "-c", "nginx.conf");
    nginx = new Child(folder, Map.of(), command);
    Loopback.awaitListening(nginx, port);
  }

  public String address() {
    return "https://" + Loopback.HOST + ":" + port + "/weir/";
  }

  @Override
  public void close() {
    nginx.close();
  }
}
