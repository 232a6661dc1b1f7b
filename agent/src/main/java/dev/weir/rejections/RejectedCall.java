package dev.weir.rejections;

import dev.weir.rule.snapshot.Routed;
import dev.weir.rule.source.ValueSource;
import org.jspecify.annotations.Nullable;

/** What a record of a rejection reads of its call. */
public interface RejectedCall extends Routed, Traced {
  /** What the record shows as its path. */
  default String recordedPath() {
    return path();
  }

  /** The user, if that is known without reading a body for the sake of it. */
  default @Nullable String knownUser() {
    return value(ValueSource.USER);
  }
}
