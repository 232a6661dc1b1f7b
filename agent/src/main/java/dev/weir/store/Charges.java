package dev.weir.store;

import dev.weir.limit.Meter;
import dev.weir.limit.Quota;
import java.util.Arrays;
import java.util.function.Predicate;

/** All the charges of one call. Those added since {@link #startBatch} go to the store together. */
public final class Charges {
  private static final Charge[] NONE = {};
  private static final Meter[] NO_METERS = {};

  private Charge[] charges = NONE;
  private int allocated;
  private int batchStart;
  private int size;
  private long waitedNanos;
  private Charges whole = this;

  /** Scratch space of a store: the meter that it holds for each charge. */
  public Meter[] meters = NO_METERS;

  public Charge add(Quota quota, String key) {
    if (size < allocated) {
      charges[size].reuse(quota, key);
    } else {
      if (size == charges.length) {
        charges = Arrays.copyOf(charges, 2 * size + 1);
        meters = new Meter[charges.length];
      }
      charges[allocated++] = new Charge(quota, key);
    }
    return charges[size++];
  }

  public void startBatch() {
    batchStart = size;
  }

  /** The index of the current batch's first charge. */
  public int batchStart() {
    return batchStart;
  }

  public int size() {
    return size;
  }

  public Charge get(int index) {
    return charges[index];
  }

  public void clear() {
    batchStart = 0;
    size = 0;
    waitedNanos = 0;
  }

  /** How long the call has waited for a remote store, over all its checkpoints. */
  public long waitedNanos() {
    return whole.waitedNanos;
  }

  /** A negative time gives the call that much of its patience back. */
  public void addWaited(long nanos) {
    whole.waitedNanos += nanos;
  }

  public boolean any(Predicate<Charge> test) {
    for (int i = batchStart; i < size; i++) {
      if (test.test(charges[i])) {
        return true;
      }
    }
    return false;
  }

  /** Some of the batch, as a batch of its own. The charges are the same objects. */
  public Charges subset(Predicate<Charge> test) {
    Charges part = new Charges();
    part.whole = whole;
    part.charges = new Charge[size - batchStart];
    part.meters = new Meter[size - batchStart];
    for (int i = batchStart; i < size; i++) {
      if (test.test(charges[i])) {
        part.charges[part.size++] = charges[i];
      }
    }
    return part;
  }

  /** Drops whatever a store that failed midway had said of the batch. */
  public void leaveUnanswered() {
    for (int i = batchStart; i < size; i++) {
      charges[i].forgetAnswer();
    }
  }

  /** Once each charge of the batch is answered: whether no enforced one is refused. */
  public boolean passes() {
    for (int i = batchStart; i < size; i++) {
      if (charges[i].refused() && !charges[i].shadow()) {
        return false;
      }
    }
    return true;
  }

  /** Whether any charge of the batch in this one's group is refused. */
  public boolean groupRefused(Charge charge) {
    for (int i = batchStart; i < size; i++) {
      if (charges[i].refused() && charges[i].group() == charge.group()) {
        return true;
      }
    }
    return false;
  }
}
