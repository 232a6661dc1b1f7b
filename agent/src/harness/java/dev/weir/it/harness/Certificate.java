package dev.weir.it.harness;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A self-signed certificate for one name, which is its own authority. Its key is PKCS#8. */
public record Certificate(Path file, Path key) {
  public static final String RSA = "rsa:2048";
  public static final String EC = "ec -pkeyopt ec_paramgen_curve:prime256v1";

  /** For 127.0.0.1. */
  public static Certificate create(Path folder, String name) {
    return create(folder, name, RSA, "IP:127.0.0.1");
  }

  /** {@code host} is as OpenSSL writes it, such as {@code DNS:localhost}. */
  public static Certificate create(Path folder, String name, String keyType, String host) {
    Path file = folder.resolve(name + ".crt");
    Path key = folder.resolve(name + ".key");
    String request = "req -x509 -newkey %s -nodes -days 2 -subj /CN=%s -addext subjectAltName=%s";
    openssl(request.formatted(keyType, name, host), "-keyout", key, "-out", file);
    return new Certificate(file, key);
  }

  /** The same, with the key rewritten by {@code openssl pkey} with these options. */
  public Certificate withKeyAs(String options) {
    Path rewritten = Path.of(key + options.replaceAll("\\W", ""));
    openssl("pkey " + options, "-in", key, "-out", rewritten);
    return new Certificate(file, rewritten);
  }

  /** Starts a Redis that also speaks TLS, on this port. */
  public RedisServer serve(int port) {
    return RedisServer.start(options(port, "--tls-auth-clients", "no"));
  }

  /** As {@link #serve}, but only for clients with one of the certificates in this file. */
  public RedisServer serveOnly(Path clients, int port) {
    return RedisServer.start(options(port, "--tls-ca-cert-file", "" + clients));
  }

  /** The options with which a Redis speaks TLS on this port, and then {@code more}. */
  public String[] options(int port, String... more) {
    List<String> options = new ArrayList<>(List.of("--tls-port", "" + port));
    options.addAll(List.of("--tls-cert-file", "" + file, "--tls-key-file", "" + key));
    options.addAll(List.of(more));
    return options.toArray(String[]::new);
  }

  private static void openssl(String words, Object... more) {
    List<String> command = new ArrayList<>(List.of(("openssl " + words).split(" ")));
    List.of(more).forEach(each -> command.add(each.toString()));
    Commands.output(command);
  }
}
