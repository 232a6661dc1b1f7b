package dev.weir.console;

import dev.weir.base.Clock;
import dev.weir.console.server.Json;
import dev.weir.rule.Rule;
import dev.weir.rule.settings.BlockLogSettings;
import dev.weir.rule.settings.StoreSettings;
import dev.weir.rule.source.At;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** Says what a search of the block log covers, since an empty result may only mean a gap in it. */
final class BlockScope {
  private final RunningWeir weir;

  BlockScope(RunningWeir weir) {
    this.weir = weir;
  }

  Json of(BlockFilters filters) {
    long now = Clock.SYSTEM.millis();
    long oldest = now - weir.atStart.blockLog.retentionMillis;
    List<String> gaps = losses();
    if (filters.from < oldest && (filters.from != Long.MIN_VALUE || filters.to <= oldest)) {
      gaps.add("Rejections before " + day(oldest) + " are past the log's retention, and unknown.");
    }
    if (filters.from > now) {
      gaps.add("These days have not begun.");
    }
    long last = Math.min(filters.to - 1, Math.max(now, filters.from));
    return Json.object(
            "from", day(last < oldest ? last : Math.max(filters.from, oldest)).toString())
        .and("to", day(last).toString())
        .and("gaps", gaps)
        .and("covers", covers(day(oldest)))
        .and("entry_rules", entryRules());
  }

  private List<String> losses() {
    List<String> gaps = new ArrayList<>();
    if (!weir.rules().logEnabled || !weir.atStart.blockLog.enabled) {
      gaps.add("The block log is switched off, so rejections are not being recorded.");
    }
    long lost = weir.lostRejections.getAsLong();
    if (lost > 0) {
      gaps.add("Since it started, this JVM has failed to record " + lost + " of its rejections.");
    }
    return gaps;
  }

  private String covers(LocalDate oldest) {
    BlockLogSettings log = weir.atStart.blockLog;
    boolean inFiles = log.jdbc == null && weir.atStart.store.type != StoreSettings.Type.REDIS;
    return "The log covers "
        + (inFiles ? "only the JVMs that share this data-dir" : "the JVMs that write to it")
        + ", back to "
        + oldest
        + " at most. It lacks the last few seconds, any time when it was off or failing, the oldest rows"
        + " once it is full, and each call that is refused because its store is down.";
  }

  /** These rules run before the app's filters sign a user in, so their rows seldom name one. */
  private List<String> entryRules() {
    return weir.rules().rules().stream()
        .filter(rule -> rule.at == At.ENTRY && !rule.outbound)
        .map(Rule::id)
        .collect(Collectors.toList());
  }

  private LocalDate day(long time) {
    return Instant.ofEpochMilli(time).atZone(weir.rules().config.timezone).toLocalDate();
  }
}
