package dev.weir.store;

import dev.weir.limit.Quota;
import dev.weir.rule.settings.OnFailure;
import org.jspecify.annotations.Nullable;

/**
 * One permit asked of a store, and the store's answer. Once taken it is its own receipt. It is
 * mutable and reused, so that a decision allocates nothing.
 */
public final class Charge {
  /** What a caller is told to wait when the store is down and its rule says deny. */
  private static final long DENIED_WAIT_MILLIS = 1_000;

  private Quota quota;
  private String key;
  private long banMillis;
  private boolean shadow;
  private boolean refundable;
  private boolean local;
  private @Nullable OnFailure onFailure;
  private int group;

  private boolean answered;
  private long waitMillis;
  private boolean banned;
  private int remaining;
  private long resetAt;
  private boolean taken;
  private long receipt;
  private long answeredAt;
  private boolean fellBack;
  private boolean denied;
  private int extraWanted;
  private int extra;

  Charge(Quota quota, String key) {
    this.quota = quota;
    this.key = key;
  }

  void reuse(Quota quota, String key) {
    this.quota = quota;
    this.key = key;
    banMillis = 0;
    shadow = false;
    refundable = false;
    local = false;
    onFailure = null;
    group = 0;
    forgetAnswer();
  }

  void forgetAnswer() {
    answered = false;
    waitMillis = 0;
    banned = false;
    taken = false;
    fellBack = false;
    denied = false;
    extraWanted = 0;
    extra = 0;
  }

  /** Charges of one rule share a group. A shadow group that is refused refuses only itself. */
  public Charge inGroup(int group, boolean shadow) {
    this.group = group;
    this.shadow = shadow;
    return this;
  }

  /**
   * Bans the key if it goes over. A permit that may yet be refunded bans nobody until it is kept.
   */
  public Charge withBan(long banMillis, boolean refundable) {
    this.banMillis = banMillis;
    this.refundable = refundable;
    return this;
  }

  /** Keeps the count in this JVM, or says what a failure of the shared store means for it. */
  public Charge placed(boolean local, @Nullable OnFailure onFailure) {
    this.local = local;
    this.onFailure = onFailure;
    return this;
  }

  public boolean refundable() {
    return refundable;
  }

  public boolean local() {
    return local;
  }

  public @Nullable OnFailure onFailure() {
    return onFailure;
  }

  public void fallBack() {
    fellBack = true;
  }

  /** Whether this JVM answered in place of a shared store that failed. */
  public boolean fellBack() {
    return fellBack;
  }

  public void deny() {
    answer(DENIED_WAIT_MILLIS, false);
    leave(0, 0, 0);
    denied = true;
  }

  /** Whether it is refused only because the store failed. */
  public boolean denied() {
    return denied;
  }

  public void wantExtra(int permits) {
    extraWanted = permits;
  }

  /** For a lease: how many more permits to take along with this one, as far as they remain. */
  public int extraWanted() {
    return extraWanted;
  }

  public void grantExtra(int permits) {
    extra = permits;
  }

  public int detachExtra() {
    int permits = extra;
    extra = 0;
    return permits;
  }

  /** How many permits a refund of this charge returns. */
  public int permits() {
    return 1 + extra;
  }

  /** The store's own time when it answered. */
  public long answeredAt() {
    return answeredAt;
  }

  public Quota quota() {
    return quota;
  }

  public String key() {
    return key;
  }

  public long banMillis() {
    return banMillis;
  }

  public boolean shadow() {
    return shadow;
  }

  /** Whether the store must hear that the permit is kept before it can lead to a ban. */
  public boolean pending() {
    return refundable && banMillis > 0;
  }

  public int group() {
    return group;
  }

  /** For stores: how long until this charge could pass, which is 0 if it can now. */
  public void answer(long waitMillis, boolean banned) {
    this.answered = true;
    this.waitMillis = waitMillis;
    this.banned = banned;
  }

  /** For stores: the state of the key once the call is charged, or not. */
  public void leave(int remaining, long resetAt, long now) {
    this.answeredAt = now;
    this.remaining = remaining;
    this.resetAt = resetAt;
  }

  /** For stores: the permit is taken, and {@code receipt} names its window. */
  public void grant(long receipt) {
    this.taken = true;
    this.receipt = receipt;
  }

  /** Marks the permit as dealt with, and tells whether it was still held: true at most once. */
  public boolean release() {
    boolean held = taken;
    taken = false;
    return held;
  }

  /** False where the store failed, so that the call goes through uncounted. */
  public boolean answered() {
    return answered;
  }

  public boolean refused() {
    return waitMillis > 0;
  }

  public long waitMillis() {
    return waitMillis;
  }

  public boolean banned() {
    return banned;
  }

  public int remaining() {
    return remaining;
  }

  /** Epoch milliseconds at which the whole quota is free again. */
  public long resetAt() {
    return resetAt;
  }

  public boolean taken() {
    return taken;
  }

  public long receipt() {
    return receipt;
  }
}
