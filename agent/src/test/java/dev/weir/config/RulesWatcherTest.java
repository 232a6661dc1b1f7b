package dev.weir.config;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.base.Health;
import dev.weir.base.Log;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.NullSource;
import org.junit.jupiter.params.provider.ValueSource;

class RulesWatcherTest {
  @TempDir Path folder;

  private long now = 10_000_000;
  private final ByteArrayOutputStream log = new ByteArrayOutputStream();
  private final Health health =
      new Health(new Log(new PrintStream(log, true, UTF_8), Log.Level.INFO, () -> now), () -> now);
  private final List<String> apps = new ArrayList<>();
  private Path file;
  private RulesWatcher watcher;

  @BeforeEach
  void watch() {
    file = folder.resolve("rules.yaml");
    watcher = new RulesWatcher(file, () -> now, health, config -> apps.add(config.app));
  }

  @Test
  void loadsAtOnceAndThenOnlyOnAChange() throws IOException {
    start("app: a");
    Files.writeString(file, "app: a");
    pollFor(60_000);

    assertThat(apps).containsExactly("a");
    assertThat(log.size()).isZero();
  }

  @Test
  void waitsUntilTheContentHoldsStill() throws IOException {
    start("app: a");
    for (String partial : List.of("", "app: b", "app: [", "app: c")) {
      Files.writeString(file, partial);
      pollFor(500);
    }
    assertThat(apps).containsExactly("a");

    pollFor(250);
    assertThat(apps).containsExactly("a", "c");
    assertThat(log.size()).isZero();
  }

  @Test
  void seesASaveByRename() throws IOException {
    start("app: a");
    Files.move(Files.writeString(folder.resolve("new"), "app: b"), file, ATOMIC_MOVE);
    pollFor(750);

    assertThat(apps).containsExactly("a", "b");
  }

  @Test
  void seesASymlinkSwapWithTheSameSizeAndTime() throws IOException {
    Path first = Files.writeString(folder.resolve("1"), "app: a");
    Path second = Files.writeString(folder.resolve("2"), "app: b");
    Files.setLastModifiedTime(second, Files.getLastModifiedTime(first));
    Files.createSymbolicLink(file, first);
    watcher.loadNow();

    Files.move(Files.createSymbolicLink(folder.resolve("link"), second), file, ATOMIC_MOVE);
    pollFor(750);

    assertThat(apps).containsExactly("a", "b");
  }

  @ParameterizedTest
  @NullSource
  @ValueSource(strings = {"", "app: [", "ap: b"})
  void keepsTheLastGoodRulesLoudlyAndRecovers(String broken) throws IOException {
    start("app: a");
    Files.delete(file);
    if (broken != null) {
      Files.writeString(file, broken);
    }
    pollFor(2000);

    assertThat(apps).containsExactly("a");
    assertThat(health.degraded()).isTrue();
    assertThat(log.toString(UTF_8))
        .containsOnlyOnce("the last good rules stay")
        .containsOnlyOnce("ERROR " + file + ":");

    Files.writeString(file, "app: a");
    pollFor(750);
    assertThat(health.degraded()).isFalse();
    assertThat(log.toString(UTF_8)).contains("recovered");
  }

  @Test
  void reportsEachBadSaveAndRemindsWhileItStaysBad() throws IOException {
    start("app: a");
    Files.writeString(file, "ap: b");
    pollFor(750);
    Files.writeString(file, "rulez: []");
    pollFor(95_000);

    assertThat(log.toString(UTF_8)).containsOnlyOnce("'ap'").containsOnlyOnce("'rulez'");
    assertThat(log.toString(UTF_8).lines().filter(l -> l.contains("more failures"))).hasSize(3);
  }

  @Test
  void waitsForAFileThatIsMissingAtStart() throws IOException {
    assertThat(watcher.loadNow()).isFalse();
    assertThat(log.toString(UTF_8)).contains("does not exist", "nothing is limited");

    Files.writeString(file, "app: a");
    pollFor(750);
    assertThat(apps).containsExactly("a");
  }

  @Test
  void findsASecretFileThatArrivesLate() throws IOException {
    Files.writeString(file, "app: ${file:name}");
    watcher.loadNow();
    Files.writeString(folder.resolve("name"), "a");
    pollFor(30_000);

    assertThat(apps).containsExactly("a");
  }

  @Test
  void reloadsAfterTheClockStepsBack() throws IOException {
    start("app: a");
    Files.writeString(file, "app: b");
    pollFor(250);
    now -= 3_600_000;
    pollFor(750);

    assertThat(apps).containsExactly("a", "b");
  }

  @Test
  void reportsAConsumerThatThrows() throws IOException {
    Files.writeString(file, "app: a");
    RulesWatcher failing =
        new RulesWatcher(
            file,
            () -> now,
            health,
            config -> {
              throw new OutOfMemoryError("full");
            });

    assertThat(failing.loadNow()).isFalse();
    assertThat(health.problems()).singleElement().asString().contains("OutOfMemoryError");
  }

  private void start(String yaml) throws IOException {
    Files.writeString(file, yaml);
    assertThat(watcher.loadNow()).isTrue();
  }

  private void pollFor(long millis) {
    for (long passed = 0; passed < millis; passed += 250) {
      now += 250;
      watcher.poll();
      health.tick();
    }
  }
}
