package dev.weir.it;

import static dev.weir.it.harness.Request.get;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.it.harness.App;
import dev.weir.it.harness.Await;
import dev.weir.it.harness.Jdk;
import dev.weir.it.harness.Launch;
import dev.weir.it.harness.Stacks;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Apps that record their rejections in files. */
class BlockLogIT {
  private static final int FLOOD = 300;

  /** Gives the second and the count of a whole row of the flood. */
  private static final Pattern FLOOD_ROW =
      Pattern.compile("\"time\":\"([^.]+)\\..*\"path\":\"/a/flood\".*\"count\":(\\d+)}");

  @TempDir Path data;

  @Test
  void rowsCountAFloodAndSurviveAKillAndTheLastSecondIsWrittenAtExit() throws IOException {
    try (App app = start(Jdk.JDK8)) {
      assertThat(app.statuses(get("/a/admitted"), get("/a/first;id=7?token=x")))
          .containsExactly(200, 429);
      Await.until(() -> logged().contains("\"path\":\"/a/first\""), this::logged);
      assertThat(app.statuses(FLOOD, get("/a/flood"))).containsOnly(429);
      Await.until(() -> floodCount() >= FLOOD, this::logged);
      process(app).destroyForcibly();
    }
    try (App app = start(Jdk.JDK25)) {
      assertThat(app.statuses(2, get("/a/last"))).containsExactly(200, 429);
      ProcessHandle process = process(app);
      process.destroy();
      process.onExit().join();
    }
    assertFloodIsFolded();
    assertThat(logged().lines())
        .filteredOn(line -> !line.contains("/a/flood"))
        .hasSize(2)
        .allMatch(line -> line.contains("\"reason\":\"rate\"") && line.endsWith("\"count\":1}"));
    assertThat(logged()).contains("/a/last").doesNotContain("admitted", "token");
  }

  private void assertFloodIsFolded() {
    assertThat(floodCount()).isEqualTo(FLOOD);
    // A second has one row. A pause of the writer may split it once, and so may one of the request.
    assertThat(floodRows().collect(groupingBy(row -> row.group(1), counting())))
        .allSatisfy((second, rows) -> assertThat(rows).as(second).isLessThanOrEqualTo(3));
  }

  private long floodCount() {
    return floodRows().mapToLong(row -> Long.parseLong(row.group(2))).sum();
  }

  private Stream<MatchResult> floodRows() {
    return FLOOD_ROW.matcher(logged()).results();
  }

  private static ProcessHandle process(App app) {
    return ProcessHandle.of(app.jvm().pid()).orElseThrow();
  }

  private App start(Jdk jdk) throws IOException {
    String rules = "{app: shop, data-dir: '%s', rules: [{uri: '/a/*', limit: 1/365d}]}";
    return new Launch(Stacks.TOMCAT_8).on(jdk).rules(rules.formatted(data)).start();
  }

  private String logged() {
    StringBuilder text = new StringBuilder();
    try (Stream<Path> files = Files.walk(data)) {
      for (Path file : files.filter(path -> path.getParent().endsWith("blocks-shop")).toList()) {
        text.append(Files.readString(file));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return text.toString();
  }
}
