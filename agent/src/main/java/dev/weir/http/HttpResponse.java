package dev.weir.http;

import java.util.Collection;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A response as Weir reads and writes it, on any server. Header names are in any case. */
public interface HttpResponse {
  /** Whether some of it has been sent, so that it can no longer be replaced. */
  boolean committed();

  /** The number that {@code count-when} reads. Throws UnsupportedOperationException if unknown. */
  int status();

  @Nullable String header(String name);

  boolean hasHeader(String name);

  /** Empty if the server does not tell. */
  Collection<String> headerNames();

  void setHeader(String name, String value);

  void addHeader(String name, String value);

  /** Takes back the status, the unsent body, and the headers whose names are in this set. */
  void reset(Set<String> dropped);

  /** Starts a rejection: drops the unsent body, and sets the status. */
  void begin(int status);

  /** Ends a rejection with its content type and body. A client that has gone is no failure. */
  void send(RejectionBody body);

  /** Whether this exception, or a cause of it, says that the client has gone. */
  default boolean meansClientLeft(Throwable thrown) {
    return false;
  }
}
