package dev.weir.checkpoint;

/** What a rejected method throws in an application that does not have the API's class. */
public final class RateLimitedException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public RateLimitedException(String message) {
    super(message);
  }
}
