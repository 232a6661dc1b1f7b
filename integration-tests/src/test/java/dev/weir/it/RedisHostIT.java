package dev.weir.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.it.harness.Api;
import dev.weir.it.harness.Certificate;
import dev.weir.it.harness.Child;
import dev.weir.it.harness.Jdk;
import dev.weir.it.harness.Launch;
import dev.weir.it.harness.MainClass;
import dev.weir.it.harness.Ports;
import dev.weir.it.harness.RedisServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Weir connects before the app's main method runs, and leaves the JVM for the app to configure. */
class RedisHostIT {
  private static final String MAIN = "dev.weir.fixture.late.LateSettings";
  private static final String RULES =
      """
      store:
        url: "rediss://weir:${PASSWORD}@127.0.0.1:%d/2"
        ca-file: "%s"
        cert-file: "%s"
        key-file: "%s"
        timeout: 5s
      console: {listen: %d, token: a-token-for-the-console}
      rules: [{method: "%s#firstThing", limit: 1/365d, return: rejected}]
      """;
  private static final String TOKEN = "a-token-for-the-console";
  private static final String PASSWORD = "s3cret-word";

  @ParameterizedTest
  @CsvSource({"JDK8, false", "JDK8, true", "JDK17, false", "JDK25, true"})
  void overTlsTheFirstCallIsLimitedTheAppsSettingsHoldAndTheJvmExits(
      Jdk jdk, boolean elliptic, @TempDir Path folder) throws IOException {
    Certificate certificate = Certificate.create(folder, "redis");
    Certificate client =
        Certificate.create(folder, "weir", elliptic ? Certificate.EC : Certificate.RSA, "DNS:weir")
            .withKeyAs("-traditional");
    int port = Ports.free();
    try (RedisServer redis = certificate.serveOnly(client.file(), port)) {
      redis.cli("ACL", "SETUSER", "weir", "on", ">" + PASSWORD, "~rl:*", "+@all", "-@dangerous");

      Launch launch =
          new Launch(new MainClass(jdk, "late", "LateSettings"))
              .rules(
                  RULES.formatted(
                      port, certificate.file(), client.file(), client.key(), Ports.free(), MAIN))
              .env("PASSWORD", PASSWORD)
              .flags("-Dweir.log.level=debug");
      Child.Exit exit;
      try (Child jvm = launch.fork()) {
        Api.at(jvm.stderr(), TOKEN).visitEverything();
        Files.createFile(launch.folder().resolve("go"));
        exit = jvm.awaitExit();
      }

      assertThat(exit.code()).isZero();
      assertThat(exit.stdout().lines())
          .as(exit.stderr())
          .containsExactly("OwnLogManager", "Asia/Tokyo", "true", "[]", "ran rejected");
      assertThat(exit.stderr()).doesNotContain(PASSWORD, "SLF4J", "ERROR");
      assertThat(redis.cli("INFO", "keyspace")).contains("db2:");
    }
  }
}
