package dev.weir.fleet;

import dev.weir.base.Layer;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Queue;

/** Holds changes until the history takes them. Health shows a failure for as long as any wait. */
public final class UnsavedChanges {
  /** Where they are kept. */
  public interface History {
    void add(Change change) throws IOException;
  }

  private final Queue<Change> waiting = new ArrayDeque<>();
  private final History history;
  private final Layer layer;
  private final String problem;

  public UnsavedChanges(History history, Layer layer, String problem) {
    this.history = history;
    this.layer = layer;
    this.problem = problem;
  }

  public synchronized void add(Change change) {
    if (waiting.size() == Change.MOST_KEPT) {
      waiting.remove();
    }
    waiting.add(change);
    save();
  }

  /** Writes those that wait, in their order. */
  public synchronized void save() {
    try {
      while (!waiting.isEmpty()) {
        history.add(waiting.element());
        waiting.remove();
        layer.recovered();
      }
    } catch (IOException e) {
      layer.failed(problem, e);
    }
  }
}
