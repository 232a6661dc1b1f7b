package dev.weir.edit;

import org.jspecify.annotations.Nullable;

/** Why an edit cannot be saved as it is. */
final class Mistake extends RuntimeException {
  private static final long serialVersionUID = 1L;

  /** The form's field to mark, if one is to blame. */
  final @Nullable String field;

  Mistake(@Nullable String field, @Nullable String message) {
    super(message, null, false, false);
    this.field = field;
  }
}
