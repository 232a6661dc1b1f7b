package dev.weir.engine;

import dev.weir.base.Digests;
import dev.weir.base.Words;
import dev.weir.limit.Quota;
import dev.weir.rule.source.KeyFormat;
import dev.weir.rule.source.ValueSource;
import dev.weir.store.Charge;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;

/**
 * One rejection, real or shadow. It holds no secret and nothing of the app's. Absent text is empty.
 */
public final class Blocked {
  /** Why the call was refused. */
  public enum Reason {
    RATE,
    CONCURRENCY,
    BAN;

    private final String word = Words.of(this);

    @Override
    public String toString() {
      return word;
    }
  }

  private static final int MAX_PATH = 512;

  private final long time;
  private final String rule;
  private final Reason reason;
  private final String limit;
  private final String key;
  private final boolean shadow;
  private String endpoint = "";
  private String path = "";
  private String user = "";
  private String address = "";
  private List<Blocked> ofCall = Collections.singletonList(this);
  private String route = "";
  private String countedBy = "";
  private long waitMillis;

  Blocked(long time, String rule, Reason reason, String limit, String key, boolean shadow) {
    this.time = time;
    this.rule = rule;
    this.reason = reason;
    this.limit = limit;
    this.key = key;
    this.shadow = shadow;
  }

  static Blocked of(long time, Charge charge) {
    Reason reason = charge.banned() ? Reason.BAN : Reason.RATE;
    Quota quota = charge.quota();
    Blocked blocked =
        new Blocked(
            time,
            quota.counter().ruleId(),
            reason,
            quota.shownRate(),
            charge.key(),
            charge.shadow());
    blocked.route = quota.counter().route();
    blocked.countedBy = quota.counter().by();
    blocked.waitMillis = charge.waitMillis();
    return blocked;
  }

  static Blocked of(long time, Place place) {
    return new Blocked(
        time,
        place.rule.id(),
        Reason.CONCURRENCY,
        place.rule.concurrency() + " at once",
        place.key,
        place.rule.shadow());
  }

  /** Fills in who called what, before the rejection is handed on. */
  Blocked by(Call call) {
    endpoint = Objects.toString(call.endpoint(), "");
    path = call.path().substring(0, Math.min(call.path().length(), MAX_PATH));
    address = Objects.toString(call.address(), "");
    String name = call.value(ValueSource.USER);
    if (name != null) {
      user = call.userIsSecret() ? Digests.of(name) : KeyFormat.bounded(name);
    }
    return this;
  }

  Blocked among(List<Blocked> all) {
    ofCall = all;
    return this;
  }

  /** This call's rejections by each rule, this one included: the real ones, or the shadow ones. */
  public List<Blocked> together() {
    List<Blocked> together = new ArrayList<>();
    for (Blocked each : ofCall) {
      if (each.shadow == shadow) {
        together.add(each);
      }
    }
    return together;
  }

  /** In epoch milliseconds. */
  public long time() {
    return time;
  }

  public String rule() {
    return rule;
  }

  public Reason reason() {
    return reason;
  }

  /** The limit in force, such as {@code 5/min}. */
  public String limit() {
    return limit;
  }

  public String key() {
    return key;
  }

  /** The route of the count that refused. */
  public String route() {
    return route;
  }

  /** What the keys of that count are. Empty for concurrency. */
  public String countedBy() {
    return countedBy;
  }

  /** How long the caller must wait; 0 for concurrency. */
  public long waitMillis() {
    return waitMillis;
  }

  public boolean shadow() {
    return shadow;
  }

  /** Empty for a request that was rejected at entry, before its endpoint was known. */
  public String endpoint() {
    return endpoint;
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
