package dev.weir.store;

import dev.weir.limit.Counter;
import dev.weir.limit.Quota;
import org.jspecify.annotations.Nullable;

/** Keeps counts. Every store gives the same answers for the same calls at the same times. */
public interface Store {
  /** What {@link #keys} says where they could not be counted. */
  long UNKNOWN = -1;

  /**
   * Answers each charge of the current batch, then takes a permit for all of them or for none. A
   * refused shadow group is left out and refuses nobody else.
   *
   * @return whether the call may go on
   */
  boolean take(Charges charges);

  /** Answers the charge as {@link #take} would, but takes nothing and bans nobody. */
  void peek(Charge charge);

  /** Returns a taken permit, to its own window only. */
  void giveBack(Charge charge);

  /** Says that a pending permit stays taken, so that it can now lead to a ban. */
  void keep(Charge charge);

  /** Forgets the charge's key in its counter, ban included. */
  void clear(Charge charge);

  /** As the rules file names it. */
  String type();

  /** How many counts are held, expired ones that await clean-up included; or {@link #UNKNOWN}. */
  long keys();

  /** How many keys were dropped for want of room, since start, while they still held a count. */
  long evictions();

  /**
   * Forgets a key on all of a rule's routes, bans included; or with no key, the whole rule. Slow.
   */
  void unblock(String ruleId, @Nullable String key);

  /** As {@link #unblock}, for only what this JVM keeps in its memory. It cannot fail. */
  default void unblockHere(String ruleId, @Nullable String key) {}

  /** For a caller that locks and charges a meter itself. Only the memory store has any. */
  default KnownMeters knownMeters(Counter counter) {
    return KnownMeters.NONE;
  }

  /** Whether it has room for a quota of this shape. */
  default boolean holds(Quota quota) {
    return true;
  }

  /** Drops the keys that have nothing left to remember, and reports evictions. */
  void cleanUp();

  /** Ends its threads and lets go of its files and sockets. */
  default void close() {}
}
