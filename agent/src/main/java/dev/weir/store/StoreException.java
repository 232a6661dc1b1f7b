package dev.weir.store;

/** A store could not answer. It has no stack trace, as an outage throws one for every call. */
public class StoreException extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** The cause in an operator's words, with no password in it. */
  public StoreException(String cause) {
    super(cause, null, false, false);
  }

  @Override
  @SuppressWarnings("OverrideThrowableToString") // The log needs no class name.
  public String toString() {
    return String.valueOf(getMessage());
  }
}
