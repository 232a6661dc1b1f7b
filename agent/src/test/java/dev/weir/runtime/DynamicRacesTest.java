package dev.weir.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.base.TestBed;
import dev.weir.config.dynamic.DynamicEntries;
import dev.weir.config.dynamic.DynamicFile;
import dev.weir.config.dynamic.DynamicRules;
import dev.weir.config.dynamic.DynamicRules.StaleTagException;
import dev.weir.engine.Engine;
import dev.weir.rule.Config;
import dev.weir.rule.Rule;
import dev.weir.store.memory.MemoryStore;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Entries under a clock that moves back, and under two writers. */
class DynamicRacesTest {
  private final TestBed bed = new TestBed();
  private RuleBook book;
  private DynamicFile file;
  private DynamicRules dynamic;

  @BeforeEach
  void start(@TempDir Path folder) {
    Engine engine = new Engine(new MemoryStore(1 << 20, bed, bed.health), bed, bed.health);
    book = new RuleBook(engine, Config.EMPTY.store, bed, bed.health);
    file = new DynamicFile(folder, "shop", bed);
    dynamic = new DynamicRules(file, book, bed, bed.health);
  }

  @Test
  void anEntryComesBackWhenAFastClockIsCorrected() throws Exception {
    dynamic.put("dynuri./a", "{limit: 1/s, expires: '2026-01-01T01:00Z'}", null);
    bed.advance(7_200_000);
    book.expire();
    assertThat(book.snapshot().rules()).isEmpty();

    bed.advance(-7_200_000);
    book.expire();
    assertThat(book.snapshot().rules()).hasSize(1);
  }

  @Test
  void aPreviewTakesNoMemoryForAnIndexOfTheOverrides() throws Exception {
    dynamic.put("dynuri./a", "{limit: 1/s, overrides: [{keys: [bob], limit: 9/s}]}", null);
    Rule previewed = dynamic.preview("rule./a", "2/s").rules().get(0);

    assertThat(previewed.tiers()).hasSize(1);
    assertThat(previewed.tierIndex.isEmpty()).isTrue();
    assertThat(book.snapshot().rules().get(0).tierIndex.isEmpty()).isFalse();
  }

  @Test
  void aNewEntryNeverReplacesOne() throws Exception {
    dynamic.put("dynuri./a", "1/s", DynamicRules.NO_ENTRY);

    assertThatThrownBy(() -> dynamic.put("dynuri./a", "2/s", DynamicRules.NO_ENTRY))
        .isInstanceOf(StaleTagException.class);
    assertThat(file.write("dynuri./a", "2/s", DynamicEntries.ABSENT)).isFalse();
    assertThat(file.read()).containsEntry("dynuri./a", "1/s");
  }
}
