package dev.weir.integration.method;

import dev.weir.engine.Call;
import dev.weir.engine.Decision;
import dev.weir.integration.method.MethodSite.Guards;
import dev.weir.integration.method.async.KeptRequest;
import dev.weir.integration.method.async.LastingCall;
import dev.weir.integration.method.async.OpenCall;
import dev.weir.reflect.Causes;
import dev.weir.reflect.MethodValues;
import dev.weir.rule.Binding;
import dev.weir.rule.Outcome;
import dev.weir.rule.source.ValueSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A limited call that is under way on a thread. All but its arguments come from the request that it
 * runs in, if any. It also hears how the call ends.
 */
final class MethodCall extends Call
    implements BiConsumer<@Nullable Object, @Nullable Throwable>, LastingCall {
  final List<Binding> bindings = new ArrayList<>(2);

  /**
   * What woven code keeps. First comes this call, until its method has ended. Second is what the
   * caller is to get, if that is not what the method returned.
   */
  final @Nullable Object[] token = {this, null};

  final Guards guards;

  /** Null once the method has returned, as the server may then reuse the request's objects. */
  @Nullable Call request;

  /** Null until the method starts. Until then, only Weir calls methods here, to read a key. */
  @Nullable Decision admitted;

  /** Set where rules are to check the subscriptions to what the method returns. */
  @Nullable SubscriptionCheckpoint subscriptions;

  /** The rules under which a proxy's target may yet run as this call. Null if it is no proxy's. */
  @Nullable Queue<String> offers;

  private final MethodCheckpoint checkpoint;
  private final @Nullable MethodCall outer;
  private @Nullable Object @Nullable [] arguments;

  /** Null unless the call outlasts its method. */
  private volatile @Nullable OpenCall open;

  private @Nullable Throwable rejectionInside;

  /** What the method has returned, while its cost is read. */
  private @Nullable Object result;

  MethodCall(
      MethodCheckpoint checkpoint,
      Guards guards,
      @Nullable MethodCall outer,
      @Nullable Call request,
      @Nullable Object @Nullable [] arguments) {
    this.checkpoint = checkpoint;
    this.guards = guards;
    this.outer = outer;
    this.request = request;
    this.arguments = arguments;
  }

  /** That call or the nearest around it that still runs, as an Error can keep one from leaving. */
  static @Nullable MethodCall underWay(@Nullable MethodCall from) {
    MethodCall call = from;
    while (call != null && call.token[0] == null) {
      call = call.outer;
    }
    return call;
  }

  /** Whether this call, or one around it, has been charged to the rule. */
  boolean covers(String ruleId) {
    for (MethodCall call = this; call != null; call = call.outer) {
      for (int i = 0; i < call.bindings.size(); i++) {
        if (call.bindings.get(i).rule.id().equals(ruleId)) {
          return true;
        }
      }
    }
    return false;
  }

  /** Whether a proxy around this call has left it this rule, which it then no longer offers. */
  boolean takesOfferAround(String binding) {
    for (MethodCall call = outer; call != null; call = call.outer) {
      if (call.offers != null && call.offers.remove(binding)) {
        return true;
      }
    }
    return false;
  }

  /** Notes its rejection in the request and the calls around it, so that they reset no key. */
  void reject() {
    for (MethodCall call = outer; call != null; call = call.outer) {
      call.noteRejectionInside();
    }
    if (request != null) {
      request.noteRejectionInside();
    }
  }

  /** Tells the calls around this one that the exception is Weir's, and no outcome of theirs. */
  void rejectWith(Throwable exception) {
    for (MethodCall call = outer; call != null; call = call.outer) {
      call.rejectionInside = exception;
    }
  }

  void leave() {
    checkpoint.calls.setInnermost(outer);
  }

  @Override
  public void accept(@Nullable Object returned, @Nullable Throwable thrown) {
    try {
      leave();
      Object given = returned;
      if (given != null && subscriptions != null) {
        given = subscriptions.guard(given);
        token[1] = given;
      }
      if (offers != null || (admitted != null && admitted.needsOutcome())) {
        Object lasting = given == null ? null : checkpoint.lasting.follow(this, given);
        if (lasting == null) {
          end(returned, isRejection(thrown) ? Outcome.REJECTED : Outcome.method(returned, thrown));
        } else if (guards.site.returnsPublisher) {
          token[1] = lasting;
        }
      }
    } catch (Throwable e) {
      try {
        checkpoint.health.callFailed("cannot read how a call ended, so it stays counted", e);
      } catch (Throwable outOfStack) {
        checkpoint.health.failedUnheard = true;
      }
    } finally {
      // The rejection leads back to this call, and so would never be collected.
      rejectionInside = null;
      // These are plain writes, as a full stack allows no call here.
      request = null;
      arguments = null;
      subscriptions = null;
    }
  }

  /** Keeps the call open past its method's end. */
  void outlast(OpenCall work) {
    request = null;
    open = work;
  }

  /** Makes it the call of a subscription, which no method's end concerns. */
  void subscribeIn(@Nullable KeptRequest kept, OpenCall work) {
    request = kept;
    open = work;
  }

  /** A call is kept for as long as its place or its rejection is, and must not keep the app. */
  void forgetApplication() {
    request = null;
    arguments = null;
    subscriptions = null;
  }

  @Override
  public void ended(@Nullable Object value, @Nullable Throwable failure) {
    boolean byWeir =
        failure != null && (isRejection(failure) || checkpoint.requests.isMethodRejection(failure));
    end(value, byWeir ? Outcome.REJECTED : Outcome.method(value, failure));
  }

  @Override
  public void brokenOff(@Nullable Object latestItem) {
    end(latestItem, Outcome.UNKNOWN);
  }

  private void end(@Nullable Object value, Outcome outcome) {
    try {
      if (offers != null) {
        checkpoint.lasting.endOffers(offers);
      }
      result = value;
      if (admitted != null) {
        admitted.complete(outcome);
      }
    } finally {
      result = null;
    }
  }

  @SuppressWarnings("ReferenceEquality")
  private boolean isRejection(@Nullable Throwable thrown) {
    return thrown != null
        && rejectionInside != null
        && Causes.include(thrown, cause -> cause == rejectionInside);
  }

  @Override
  public String verb() {
    return request == null ? "" : request.verb();
  }

  @Override
  public String path() {
    return request == null ? "" : request.path();
  }

  @Override
  public @Nullable String endpoint() {
    return request == null ? null : request.endpoint();
  }

  @Override
  public @Nullable String declaredPath() {
    return request == null ? null : request.declaredPath();
  }

  @Override
  public @Nullable String address() {
    return request == null ? null : request.address();
  }

  @Override
  public @Nullable String value(ValueSource part) {
    if (part.kind == ValueSource.Kind.ARG) {
      return MethodValues.argument(arguments, part.name);
    } else if (part.kind == ValueSource.Kind.RESULT) {
      return checkpoint.readResult(guards, result, part.name);
    }
    return request == null ? null : request.value(part);
  }

  @Override
  public List<String> values(ValueSource source) {
    return request == null || source.kind == ValueSource.Kind.ARG
        ? super.values(source)
        : request.values(source);
  }

  @Override
  public boolean isUnreadable(ValueSource source) {
    return request != null && request.isUnreadable(source);
  }

  @Override
  public boolean hasRole(String role) {
    return request != null && request.hasRole(role);
  }

  @Override
  public @Nullable String bodyOver() {
    return request == null ? null : request.bodyOver();
  }

  @Override
  public boolean onRequestEnd(Consumer<Outcome> listener) {
    return request != null && request.onRequestEnd(listener);
  }

  @Override
  public @Nullable String knownUser() {
    return request == null ? null : request.knownUser();
  }

  @Override
  public boolean userIsSecret() {
    return request != null && request.userIsSecret();
  }

  @Override
  public boolean isOver() {
    if (token[0] != null) {
      return false;
    }
    OpenCall work = open;
    return work == null || work.isOver();
  }

  /** A call that is not charged must not stand for the calls inside it. */
  @Override
  protected void skippedBy(Binding binding) {
    bindings.remove(binding);
  }
}
