package dev.weir.rule.snapshot;

/** How far a call has come when it is checked. */
public enum Stage {
  /** The first filter or servlet. */
  ENTRY,
  /** Just before the request's first endpoint. */
  HANDLER,
  /** Just before any later endpoint of the same request, where only {@code name} rules apply. */
  FORWARD
}
