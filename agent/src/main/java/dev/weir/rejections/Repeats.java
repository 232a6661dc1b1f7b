package dev.weir.rejections;

import dev.weir.base.Durations;
import dev.weir.limit.Quota;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLongFieldUpdater;
import org.jspecify.annotations.Nullable;

/**
 * The count of one rejection and of those like it in the same second. A listener that keeps such a
 * count extends this class, so that a flood finds what it must compare and the count in one place.
 */
public abstract class Repeats {
  private static final long TAKEN = Long.MIN_VALUE;
  private static final AtomicLongFieldUpdater<Repeats> COUNT =
      AtomicLongFieldUpdater.newUpdater(Repeats.class, "count");

  /** Since the epoch. */
  public final long second;

  @SuppressWarnings("UnusedVariable") // COUNT reads it.
  private volatile long count = 1;

  // The latest rejection that the listener has heard of. These need no lock: threads that race to
  // set them describe the same row, so a mix of their values still counts in the right place.
  private long freeAt;
  private long cost;
  private @Nullable Quota quota;
  private Blocked.@Nullable Reason reason;
  private @Nullable String key;
  private @Nullable String address;
  private @Nullable String user;
  private @Nullable String endpoint;
  private @Nullable String verb;

  /** Null where the count is for any path. */
  private @Nullable String path;

  protected Repeats(long time) {
    second = time / Durations.SECOND;
  }

  /** False if the count has just been taken. */
  public final boolean addOne() {
    return COUNT.incrementAndGet(this) > 0;
  }

  /** Asked of a count for any path: whether the listener has another for this one alone. */
  protected abstract boolean isCountedApart(String path);

  /** Ends the counting. */
  protected final long takeCount() {
    return COUNT.getAndSet(this, TAKEN);
  }

  final void standFor(Blocked heard, Quota refusing, boolean anyPath) {
    reason = heard.reason;
    key = heard.key;
    address = heard.address();
    user = heard.user();
    endpoint = heard.endpoint();
    verb = heard.call().verb();
    path = anyPath ? null : heard.path();
    cost = heard.cost;
    freeAt = heard.time + heard.waitMillis;
    quota = refusing;
  }

  /** If it is of one of these keys, it takes no repeat until the listener has heard of another. */
  final void forgetIfOf(Set<String> keys) {
    if (keys.contains(key)) {
      quota = null;
    }
  }

  /** Whether it is of this key's rejections by this quota, in this second. */
  @SuppressWarnings("ReferenceEquality") // A reload brings new quotas, and its rejections are news.
  final boolean isOf(Quota refusing, String refusedKey, long now) {
    return quota == refusing && second == now / Durations.SECOND && refusedKey.equals(key);
  }

  /** Whether the listener has heard of as long a wait, for the same reason and cost. */
  public final boolean covers(Blocked.Reason why, long amount, long until) {
    return reason == why && cost == amount && until <= freeAt;
  }

  final boolean isFrom(RejectedCall call) {
    return Blocked.addressOf(call).equals(address)
        && takesPath(Blocked.pathOf(call))
        && call.verb().equals(verb)
        && Blocked.endpointOf(call).equals(endpoint)
        && Blocked.userOf(call).equals(user);
  }

  private boolean takesPath(String called) {
    String own = path;
    return own != null ? own.equals(called) : !isCountedApart(called);
  }
}
