package dev.weir.fleet;

import dev.weir.base.Health;
import dev.weir.inventory.Endpoint;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.OptionalLong;

/** A fleet of one: this JVM, with its history under {@code data-dir}. */
public final class LocalFleet implements Fleet {
  private final LocalNode node;
  private final HistoryFile history;
  private final UnsavedChanges unsaved;

  public LocalFleet(LocalNode node, Path dataDir, String app, Health health) {
    this.node = node;
    this.history = new HistoryFile(dataDir, app);
    this.unsaved =
        new UnsavedChanges(
            history::add,
            health.layer("history"),
            "a change is in force but is not in the history; check data-dir");
  }

  @Override
  public Roster roster() {
    NodeReport report = node.report();
    List<Member> alone = Collections.singletonList(new Member(report, true, 0));
    return new Roster(alone, false, true, OptionalLong.of(report.seen()), report.seen());
  }

  @Override
  public List<Endpoint> endpoints() {
    return node.endpoints();
  }

  @Override
  public List<Change> history() throws IOException {
    return history.newestFirst();
  }

  @Override
  public void record(Change change) {
    unsaved.add(change);
  }

  /** Writes the changes that the history could not take. */
  public void retry() {
    unsaved.save();
  }
}
