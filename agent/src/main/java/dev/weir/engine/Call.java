package dev.weir.engine;

import dev.weir.base.TraceIds;
import dev.weir.limit.Holder;
import dev.weir.overload.Ticket;
import dev.weir.rejections.RejectedCall;
import dev.weir.rule.Binding;
import dev.weir.rule.Outcome;
import dev.weir.rule.Rule;
import dev.weir.rule.snapshot.Matches;
import dev.weir.rule.source.ValueSource;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One request, method call or log line, at all its checkpoints. One thread uses it at a time. */
public abstract class Call implements RejectedCall, Holder {
  private static final ValueSource TRACEPARENT = ValueSource.parseKey("header:traceparent");
  private static final ValueSource REQUEST_ID = ValueSource.parseKey("header:X-Request-Id");

  final Matches matches = new Matches();

  /** Its time in the filters or in its endpoint, while overload protection watches it. */
  @Nullable Ticket ticket;

  private @Nullable Decision decision;

  /** Any thread may ask. A call that is over also stops waiting for a permit. */
  @Override
  public boolean isOver() {
    return false;
  }

  /** Notes a rejected method inside this call, whose outcome must then reset no key. */
  public final void noteRejectionInside() {
    decisionOrNew().rejectionInside = true;
  }

  public final boolean hasRejectionInside() {
    return decisionSoFar().rejectionInside;
  }

  /** Whether any rule has matched it so far, even if the call is exempt. */
  protected final boolean matchedAny() {
    return matches.size() > 0;
  }

  /** Hears that a rule asks nothing of this call, because its key is missing. */
  protected void skippedBy(Binding binding) {}

  /** The executor that runs its server's requests, or null if that is unknown. */
  protected @Nullable Executor workers() {
    return null;
  }

  /** Whether it is a request to this server, whose waits are bounded. */
  protected boolean isRequest() {
    return false;
  }

  /** How many threads its server has for requests, or 0 if that is unknown. */
  protected int serverThreads() {
    return 0;
  }

  /** Whether the server reports that its client has gone. It is asked after a wait. */
  protected boolean clientLeft() {
    return false;
  }

  /**
   * The limit, as written, that its body is over; or null. It is asked for a rule that reads it.
   */
  public @Nullable String bodyOver() {
    return null;
  }

  @Override
  public String traceId() {
    String id = TraceIds.inTraceparent(value(TRACEPARENT));
    return id.isEmpty() ? TraceIds.inRequestId(value(REQUEST_ID)) : id;
  }

  /** Has the listener hear how the request ends that it is, or runs in. False if there is none. */
  public boolean onRequestEnd(Consumer<Outcome> listener) {
    return false;
  }

  /** If there is one, it must be ended when the call ends. */
  public final @Nullable Ticket ticket() {
    return ticket;
  }

  /** Notes a rule that has matched at entry, but is checked at the handler. */
  final void awaitRule(@Nullable Rule rule) {
    if (rule != null || decision != null) {
      decisionOrNew().awaited = rule;
    }
  }

  final Decision decisionSoFar() {
    return decision != null ? decision : Decision.UNMATCHED;
  }

  final Decision decisionOrNew() {
    if (decision == null) {
      decision = new Decision(matches);
    }
    return decision;
  }
}
