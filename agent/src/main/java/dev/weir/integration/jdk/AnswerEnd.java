package dev.weir.integration.jdk;

/** Tells which of an exchange's writes to its socket completes the answer. */
final class AnswerEnd {
  /** A chunk with any data in it is longer. */
  private static final int LAST_CHUNK = "0\r\n\r\n".length();

  private AnswerEnd() {}

  /** Whether the write that is about to be made does. */
  static boolean comesWith(Object exchange, int bytes) {
    boolean isHead = !(Boolean) Internal.HEAD_SENT.of(exchange);
    Object encoder = Internal.ENCODER.of(Internal.APP_OUTPUT.of(exchange));
    if (encoder == null) {
      // The answer to a HEAD has none.
      return true;
    } else if (Internal.BYTES_LEFT.isIn(encoder)) {
      return (Long) Internal.BYTES_LEFT.of(encoder) == (isHead ? 0 : bytes);
    }
    return bytes == LAST_CHUNK && encoder.getClass().getName().endsWith(".ChunkedOutputStream");
  }
}
