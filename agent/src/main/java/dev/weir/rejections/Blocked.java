package dev.weir.rejections;

import dev.weir.base.Digests;
import dev.weir.base.Words;
import dev.weir.limit.Counter;
import dev.weir.limit.Quota;
import dev.weir.rule.Binding;
import dev.weir.rule.source.KeyFormat;
import dev.weir.store.Charge;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One rejection, real or shadow. None of its texts is secret. A listener must not keep it. */
public final class Blocked {
  /** Why the call was refused. */
  public enum Reason {
    RATE,
    CONCURRENCY,
    BAN,
    OVERLOAD,
    BODY_SIZE;

    private final String word = Words.of(this);

    @Override
    public String toString() {
      return word;
    }
  }

  private static final int MAX_PATH = 512;

  /** In epoch milliseconds. */
  public final long time;

  public final String rule;
  public final Reason reason;

  /** The limit in force, such as {@code 5/min}. */
  public final String limit;

  public final String key;
  public final boolean shadow;

  /** The route of the count that refused. */
  public final String route;

  /** What the keys of that count are. Empty for concurrency. */
  public final String countedBy;

  /** How long the caller must wait; 0 for concurrency. */
  public final long waitMillis;

  /** What the call asked of that count. */
  public final long cost;

  /** Whether it was refused a place that the whole fleet shares. */
  public final boolean fleetPlace;

  /** The host whose {@code Retry-After} holds the key, if that is what refused the call. */
  public final @Nullable String heldBy;

  @Nullable Repeats repeats;
  boolean repeatsOnAnyPath;

  private boolean holdsKey;
  private String tierMark = "";
  private String endpoint = "";
  private String path = "";
  private String user = "";
  private String address = "";
  private Traced traced = Traced.NONE;

  /** Null if no other rule has refused the call. */
  private @Nullable List<Blocked> ofCall;

  public Blocked(long time, Charge charge) {
    this(time, charge, charge.answer().waitMillis);
  }

  public Blocked(long time, Charge charge, long waitMillis) {
    Counter counter = charge.quota.counter;
    boolean place = charge.quota.isConcurrency();
    this.time = time;
    this.rule = counter.ruleId;
    this.reason = reasonOf(charge);
    this.limit = charge.quota.shownRate;
    this.key = charge.key;
    this.shadow = charge.terms.shadow;
    this.cost = charge.amount;
    this.holdsKey = true;
    this.fleetPlace = place && !charge.terms.local;
    this.route = place && !fleetPlace ? "" : counter.route;
    this.countedBy = place ? "" : counter.by;
    this.waitMillis = place ? 0 : waitMillis;
    this.heldBy =
        charge.quota.isHold() ? counter.by.substring(counter.by.lastIndexOf('@') + 1) : null;
  }

  /** For a call of cost 1 that is over a rate. */
  public Blocked(long time, Quota quota, String tierMark, String key, long waitMillis) {
    this.time = time;
    this.rule = quota.counter.ruleId;
    this.reason = Reason.RATE;
    this.limit = quota.shownRate;
    this.key = key;
    this.shadow = false;
    this.route = quota.counter.route;
    this.countedBy = quota.counter.by;
    this.waitMillis = waitMillis;
    this.cost = 1;
    this.fleetPlace = false;
    this.heldBy = null;
    this.holdsKey = true;
    this.tierMark = tierMark;
  }

  /** For a call that no count has refused: the app had no room for it, or Weir for its body. */
  public Blocked(long time, String rule, Reason reason, String key) {
    this.time = time;
    this.rule = rule;
    this.reason = reason;
    this.limit = "";
    this.key = key;
    this.shadow = false;
    this.route = "";
    this.countedBy = "";
    this.waitMillis = 0;
    this.cost = 0;
    this.fleetPlace = false;
    this.heldBy = null;
  }

  /** Fills in what only the charge's rule can tell. */
  public Blocked under(Binding binding, Charge charge) {
    tierMark = binding.markOf(charge.quota);
    holdsKey = reason == Reason.BAN || !charge.neverFits() || binding.rule.cost.before == null;
    return this;
  }

  /** Fills in who called what, before the rejection is handed on. */
  public Blocked by(RejectedCall call) {
    traced = call;
    endpoint = endpointOf(call);
    path = pathOf(call);
    address = addressOf(call);
    user = userOf(call);
    return this;
  }

  static String pathOf(RejectedCall call) {
    String whole = call.recordedPath();
    return whole.length() <= MAX_PATH ? whole : whole.substring(0, MAX_PATH);
  }

  static String endpointOf(RejectedCall call) {
    String endpoint = call.endpoint();
    return endpoint == null ? "" : endpoint;
  }

  static String addressOf(RejectedCall call) {
    String address = call.address();
    return address == null ? "" : address;
  }

  static String userOf(RejectedCall call) {
    String name = call.knownUser();
    if (name == null) {
      return "";
    }
    return call.userIsSecret() ? Digests.of(name) : KeyFormat.bounded(name);
  }

  public static Reason reasonOf(Charge charge) {
    if (charge.quota.isConcurrency()) {
      return Reason.CONCURRENCY;
    }
    return charge.answer().banned ? Reason.BAN : Reason.RATE;
  }

  public Blocked among(List<Blocked> all) {
    ofCall = all;
    return this;
  }

  /**
   * Lets the engine add to this count, in place of announcing a rejection that tells nothing new:
   * the same caller's in the same second, for the same reason, and with no longer a wait.
   *
   * @param onAnyPath whether the count also takes the caller's paths that have none of their own
   */
  public void countRepeatsIn(Repeats count, boolean onAnyPath) {
    repeats = count;
    repeatsOnAnyPath = onAnyPath;
  }

  /** This call's rejections by each rule, this one included: the real ones, or the shadow ones. */
  public List<Blocked> together() {

    List<Blocked> together = new ArrayList<>();
    for (Blocked each : ofCall != null ? ofCall : Collections.singletonList(this)) {
      if (each.shadow == shadow) {
        together.add(each);
      }
    }
    return together;
  }

  /**
   * Whether the key is what was refused. If it was only this call, for its body, for a cost that
   * never fits or in an overload, the caller's next call may well pass.
   */
  public boolean holdsKey() {
    return holdsKey;
  }

  /** The {@link dev.weir.rule.Tiers#mark} of the call. */
  public String tierMark() {
    return tierMark;
  }

  /** Empty for a request that was rejected at entry, before its endpoint was known. */
  public String endpoint() {
    return endpoint;
  }

  /** To be asked only while the listener runs, as the server may then reuse the request. */
  public Traced call() {
    return traced;
  }

  public String path() {
    return path;
  }

  public String user() {
    return user;
  }

  public String address() {
    return address;
  }
}
