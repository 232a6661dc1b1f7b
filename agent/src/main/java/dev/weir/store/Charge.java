package dev.weir.store;

import dev.weir.limit.Quota;

/** The permits that a call asks of one count, all or none. It keeps the store's answer. */
public final class Charge {
  public final Quota quota;
  public final String key;
  public final long amount;
  public final Terms terms;

  /** For a lease: how many more permits to take along with the amount, as far as they remain. */
  public final long extra;

  private Answer answer = Answer.NONE;
  private boolean held;

  public Charge(Quota quota, String key, long amount, Terms terms) {
    this(quota, key, amount, terms, 0);
  }

  private Charge(Quota quota, String key, long amount, Terms terms, long extra) {
    this.quota = quota;
    this.key = key;
    this.amount = amount;
    this.terms = terms;
    this.extra = extra;
  }

  /** One permit of a quota that belongs to no rule. */
  public static Charge of(Quota quota, String key) {
    return new Charge(quota, key, 1, Terms.PLAIN);
  }

  public Charge withExtra(long permits) {
    return new Charge(quota, key, amount, terms, permits);
  }

  /** Names the count that it is against. */
  public String count() {
    return quota.counter.identity + '\0' + key;
  }

  public Answer answer() {
    return answer;
  }

  public void answer(Answer given) {
    answer = given;
    held = given.permits > 0;
  }

  /** Whether it holds permits to settle. Only the first caller gets true, and must settle them. */
  public boolean release() {
    boolean wasHeld = held;
    held = false;
    return wasHeld;
  }
}
