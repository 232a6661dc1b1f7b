package dev.weir.engine;

import java.util.concurrent.Executor;

/** How a caller that must not block goes on, once a decision that had to wait is made. */
public interface Resume {
  /** Where the rest of the check and then {@link #decided} run: usually the call's event loop. */
  Executor executor();

  /** Called once. From the check's start until then, the caller must leave its call alone. */
  void decided(Decision decision);
}
