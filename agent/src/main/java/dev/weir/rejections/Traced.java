package dev.weir.rejections;

/** What the block log asks of a call itself, so that a flood pays only for what is kept. */
public interface Traced {
  /** For a rejection that belongs to no request. */
  Traced NONE = () -> "";

  /** In capitals, or empty. */
  String verb();

  /** The id that its client or a proxy gave it, or empty. */
  default String traceId() {
    return "";
  }
}
