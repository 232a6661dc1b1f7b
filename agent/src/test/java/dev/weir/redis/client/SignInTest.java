package dev.weir.redis.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.it.harness.Await;
import dev.weir.it.harness.Certificate;
import dev.weir.it.harness.Ports;
import dev.weir.it.harness.RedisCluster;
import dev.weir.it.harness.RedisServer;
import dev.weir.redis.Connected;
import dev.weir.redis.TestSettings;
import dev.weir.rule.settings.RedisSettings.Mode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SignInTest {
  private static final String PASSWORD = "s3cret-word";

  @Test
  void signsInAsAUserOnItsDatabase() {
    try (RedisServer server = RedisServer.start("--requirepass", "another")) {
      server.cli("ACL", "SETUSER", "weir", "on", ">" + PASSWORD, "~*", "+@all");
      try (Connected client =
          new Connected(
              Connected.to(server.address()).username("weir").password(PASSWORD).database(3))) {
        assertThat(client.increment("k")).isEqualTo(1L);
        assertThat(client.redis.<String>control(jedis -> jedis.get("k"))).isEqualTo("1");
        assertThat(server.cli("INFO", "keyspace")).contains("db3:keys=1");
      }
      assertRefused(Connected.to(server.address()), "a password is needed");
      assertRefused(
          Connected.to(server.address()).password(PASSWORD), "wrong user name or password");
    }
  }

  @Test
  void aServerThatQuotesThePasswordIsNotRepeated() {
    try (RedisServer server = RedisServer.start("--rename-command", "AUTH", "SIGNIN")) {
      assertRefused(Connected.to(server.address()).password(PASSWORD), "unknown command");
    }
  }

  @Test
  void tlsChecksTheAuthorityAndTheHostName(@TempDir Path folder) {
    Certificate own = Certificate.create(folder, "own");
    Path other = Certificate.create(folder, "other").file();
    int port = Ports.free();
    String address = "127.0.0.1:" + port;
    try (RedisServer server = own.serve(port);
        Connected client = new Connected(Connected.to(address).tls(true).caFile(own.file()))) {
      client.awaitWorking("k");
      assertThat(server.cli("GET", "k")).isEqualTo("1");
      assertRefused(Connected.to(address).tls(true), "certification path");
      assertRefused(Connected.to(address).tls(true).caFile(other), "certification path");
      assertRefused(
          Connected.to("localhost:" + port).tls(true).caFile(own.file()), "matching localhost");
      assertRefused(Connected.to(address).tls(true).caFile(own.key()), "ca-file " + own.key());
    }
  }

  @Test
  void aNodeThatAnnouncesItsAddressIsVerifiedByTheListedName(@TempDir Path folder) {
    for (String name : List.of("localhost", "other.example.org")) {
      Certificate own = Certificate.create(folder, name, Certificate.EC, "DNS:" + name);
      int port = Ports.free();
      String more = "--tls-cluster yes --tls-auth-clients no --cluster-announce-ip 127.0.0.1";
      List<String> options = new ArrayList<>(List.of(own.options(port, more.split(" "))));
      options.addAll(List.of("--tls-ca-cert-file", "" + own.file()));
      try (RedisCluster cluster = RedisCluster.of(1, options.toArray(String[]::new))) {
        TestSettings settings =
            Connected.to(Mode.CLUSTER, List.of("localhost:" + port)).tls(true).caFile(own.file());
        if (name.equals("localhost")) {
          assertWorks(settings);
          assertThat(cluster.cli("GET", "k")).isEqualTo("1");
        } else {
          assertRefused(settings, "matching localhost");
        }
      }
    }
  }

  @Test
  void anAnnouncedAddressWhoseCertificateHasAnotherNameIsRefused(@TempDir Path folder)
      throws IOException {
    Certificate listed = Certificate.create(folder, "listed", Certificate.EC, "DNS:localhost");
    Certificate other = Certificate.create(folder, "other", Certificate.EC, "DNS:example.org");
    int sentinelPort = Ports.free();
    int masterPort = Ports.free();
    try (RedisServer master = other.serve(masterPort);
        RedisServer sentinel =
            RedisServer.start(
                listed.options(sentinelPort, "--tls-auth-clients", "no", "--sentinel"))) {
      sentinel.cli("SENTINEL", "MONITOR", "main", "127.0.0.1", "" + masterPort, "1");
      assertRefused(
          Connected.to(Mode.SENTINEL, List.of("localhost:" + sentinelPort))
              .master("main")
              .tls(true)
              .caFile(joined(folder, listed.file(), other.file())),
          "127.0.0.1:" + masterPort + ": TLS failed");
      assertThat(master.scriptCalls()).isZero();
    }
  }

  @Test
  void showsAClientCertificateInEachUsualFormOrSaysWhatIsWrong(@TempDir Path folder)
      throws IOException {
    Certificate own = Certificate.create(folder, "own");
    Certificate rsa = Certificate.create(folder, "rsa");
    Certificate ec = Certificate.create(folder, "ec", Certificate.EC, "DNS:ec");
    int port = Ports.free();
    try (RedisServer server = own.serveOnly(joined(folder, rsa.file(), ec.file()), port)) {
      Supplier<TestSettings> secure =
          () -> Connected.to("127.0.0.1:" + port).tls(true).caFile(own.file());
      for (Certificate each :
          List.of(rsa, ec, rsa.withKeyAs("-traditional"), ec.withKeyAs("-traditional"))) {
        assertWorks(secure.get().certFile(each.file()).keyFile(each.key()));
      }
      assertWorks(secure.get().certFile(joined(folder, ec.key(), ec.file())));
      assertThat(server.cli("GET", "k")).isEqualTo("5");

      assertRefused(secure.get(), "asks for a client certificate; set store.cert-file");
      assertRefused(secure.get().certFile(own.file()).keyFile(own.key()), "may not trust");
      assertRefused(secure.get().certFile(rsa.key()), "no PEM block BEGIN CERTIFICATE");
      Map.of(
              rsa.file(), "no PEM block BEGIN PRIVATE KEY",
              own.key(), "does not hold the key",
              ec.key(), "does not hold the key",
              folder.resolve("absent"), "cannot read key-file",
              rsa.withKeyAs("-aes128 -passout pass:word").key(), "is encrypted",
              rsa.withKeyAs("-traditional -aes128 -passout pass:word").key(), "is encrypted")
          .forEach(
              (key, cause) -> assertRefused(secure.get().certFile(rsa.file()).keyFile(key), cause));
    }
  }

  @Test
  void sentinelsMayHaveTheMastersPasswordOrTheirOwn() {
    try (RedisServer master = RedisServer.start("--requirepass", "of-the-master");
        RedisServer sentinel = RedisServer.start("--requirepass", "another", "--sentinel")) {
      sentinel.cli("SENTINEL", "MONITOR", "main", "127.0.0.1", "" + master.port(), "1");
      sentinel.cli("ACL", "SETUSER", "watcher", "on", ">" + PASSWORD, "+sentinel");
      Supplier<TestSettings> settings =
          () ->
              Connected.to(Mode.SENTINEL, List.of(sentinel.address()))
                  .master("main")
                  .password("of-the-master");
      assertWorks(settings.get().sentinelPassword("another"));
      assertWorks(settings.get().sentinelUsername("watcher").sentinelPassword(PASSWORD));
      assertRefused(settings.get(), "set store.sentinel.password");
      assertRefused(settings.get().sentinelPassword(PASSWORD), "wrong user name or password");
      sentinel.cli("ACL", "SETUSER", "default", ">of-the-master");
      assertWorks(settings.get());
    }
  }

  private static Path joined(Path folder, Path first, Path second) throws IOException {
    return Files.writeString(
        Files.createTempFile(folder, "joined", ".pem"),
        Files.readString(first) + Files.readString(second));
  }

  private static void assertWorks(TestSettings settings) {
    try (Connected client = new Connected(settings.timeoutMillis(10_000))) {
      Await.until(
          () -> client.works("k") || client.bed.health.problems().toString().contains("Redis at"),
          () -> "Neither a connection nor a cause");
      assertThat(client.bed.health.problems()).noneMatch(problem -> problem.contains("Redis at"));
    }
  }

  private static void assertRefused(TestSettings settings, String cause) {
    try (Connected client = new Connected(settings)) {
      client.awaitProblem(cause);
      assertThatThrownBy(() -> client.increment("k"))
          .hasMessageContaining(cause)
          .hasMessageNotContaining(PASSWORD);
      assertThat(client.bed.log().toString()).doesNotContain(PASSWORD);
    }
  }
}
