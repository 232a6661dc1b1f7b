package dev.weir.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.base.TestBed;
import dev.weir.config.RulesFile;
import dev.weir.rule.Config;
import dev.weir.rule.snapshot.Snapshot;
import dev.weir.store.memory.MemoryStore;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class KeyFloodTest {
  @Test
  void aMillionKeysAndPathsFitASmallHeapAndFreeNobody(@TempDir Path folder) throws Exception {
    Path rules =
        Files.writeString(
            folder.resolve("rules.yaml"), "rules: [{uri: '/user/{id}', limit: 2/min}]");
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    Process flood =
        new ProcessBuilder(
                java,
                "-Xmx64m",
                "-cp",
                System.getProperty("java.class.path"),
                getClass().getName(),
                rules.toString())
            .redirectErrorStream(true)
            .start();
    assertThat(flood.inputReader().lines())
        .containsExactly("new keys passed: 1000000, blocked client passed: 2, degraded: false");
    assertThat(flood.waitFor()).isZero();
  }

  public static void main(String[] args) throws Exception {
    TestBed bed = new TestBed();
    Config config = RulesFile.load(Path.of(args[0]));
    Engine engine =
        new Engine(new MemoryStore(config.store.maxMemoryBytes, bed, bed.health), bed, bed.health);
    engine.publish(Snapshot.of(config));
    int newKeys = 0;
    int blocked = 0;
    for (int i = 0; i < 1_000_000; i++) {
      String address = "10." + (i >> 16) + "." + (i >> 8 & 255) + "." + (i & 255);
      newKeys += new FakeCall("/user/" + i).from(address).through(engine).rejected() ? 0 : 1;
      if (i % 1_000 == 0) {
        blocked += new FakeCall("/user/" + i).through(engine).rejected() ? 0 : 1;
      }
    }
    System.out.println(
        "new keys passed: "
            + newKeys
            + ", blocked client passed: "
            + blocked
            + ", degraded: "
            + bed.health.degraded());
  }
}
