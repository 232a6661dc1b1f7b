package dev.weir.redis;

import dev.weir.limit.Algorithm;
import dev.weir.limit.Quota;
import dev.weir.store.Answer;
import dev.weir.store.Answer.Obstacle;
import dev.weir.store.Charge;
import java.util.List;

/**
 * What a script said of one charge. counters.lua describes the reply. The short scripts say less,
 * since each number costs Redis time, and the rest is worked out here.
 */
final class CounterReply {
  private static final int WAIT = 0;
  private static final int OBSTACLE = 1;
  private static final int PERMITS = 2;
  private static final int RECEIPT = 3;
  private static final int REMAINING = 4;
  private static final int MORE = 5;
  private static final int RESET = 6;
  private static final int RESET_UNTAKEN = 7;
  private static final int FIELDS = 8;
  private static final int SHORT_USED = 0;
  private static final int SHORT_RESET = 1;
  private static final int SHORT_MORE = 2;
  private static final int SHORT_RESET_UNTAKEN = 3;
  private static final long BAN = 1;
  private static final long OUTCOME = 2;
  private static final long FOREIGN_BAN = -2;

  final Charge charge;

  private final List<?> reply;
  private final int start;

  CounterReply(Charge charge, List<?> reply, int index) {
    this.charge = charge;
    this.reply = reply;
    this.start = 1 + index * FIELDS;
  }

  /** Whether one of the charge's keys holds something that is not Weir's. */
  boolean foreign() {
    return field(WAIT) < 0;
  }

  /** As {@link #foreign}, for the reply to a call with one charge. */
  static boolean foreign(List<?> reply) {
    return (Long) reply.get(1 + WAIT) < 0;
  }

  String foreignKey(CounterKeys names) {
    return field(WAIT) == FOREIGN_BAN ? names.ban(charge) : names.counter(charge);
  }

  Answer answer() {
    if (isShort()) {
      return shortAnswer();
    }
    return field(WAIT) > 0
        ? Answer.refused(
            field(WAIT), obstacle(), field(REMAINING), field(MORE), field(RESET), now())
        : Answer.fits(
            field(PERMITS), field(RECEIPT), field(REMAINING), field(MORE), field(RESET), now());
  }

  /** When the quota is all free, once the charge's permits have gone back. */
  long resetUntaken() {
    if (isShort()) {
      return field(isBucket() ? SHORT_RESET_UNTAKEN : SHORT_RESET);
    }
    return field(RESET_UNTAKEN);
  }

  private boolean isShort() {
    return reply.size() < 1 + FIELDS;
  }

  private boolean isBucket() {
    return charge.quota.counter.algorithm == Algorithm.TOKEN_BUCKET;
  }

  /** From the reply of take-fixed.lua or take-bucket.lua. */
  private Answer shortAnswer() {
    Quota quota = charge.quota;
    long now = now();
    long free = quota.capacity - field(SHORT_USED);
    long reset = field(SHORT_RESET);
    long more = isBucket() ? field(SHORT_MORE) : reset;
    if (free > 0) {
      long permits = Math.min(charge.amount + charge.extra, free);
      return Answer.fits(permits, reset, free - permits, more, reset, now);
    }
    if (quota.capacity == 0) {
      long wait = quota.windowMillis;
      return Answer.refused(wait, Obstacle.LIMIT, 0, now, Math.max(reset, now + wait), now);
    }
    return Answer.refused(more - now, Obstacle.LIMIT, 0, more, reset, now);
  }

  private Obstacle obstacle() {
    if (field(OBSTACLE) == BAN) {
      return Obstacle.BAN;
    }
    return field(OBSTACLE) == OUTCOME ? Obstacle.OUTCOME : Obstacle.LIMIT;
  }

  private long now() {
    return (Long) reply.get(0);
  }

  private long field(int field) {
    return (Long) reply.get(start + field);
  }
}
