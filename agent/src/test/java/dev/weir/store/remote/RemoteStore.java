package dev.weir.store.remote;

import dev.weir.base.TestBed;
import dev.weir.store.Charge;
import dev.weir.store.Charges;
import dev.weir.store.StoreException;
import dev.weir.store.UnansweredCharges;
import dev.weir.store.memory.MemoryStore;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A memory store that stands where a remote one would: it counts calls, grants leases, and can
 * fail.
 */
final class RemoteStore extends ForwardingStore {
  int takes;
  boolean down;

  /** The rule whose charges get no answer, if any. */
  String deadRule = "";

  RemoteStore(TestBed bed) {
    super(new MemoryStore(1 << 20, bed, bed.health));
  }

  @Override
  public boolean take(Charges charges) {
    takes++;
    if (down) {
      throw new StoreException("no reply");
    }
    Charges dead = charges.subset(charge -> charge.quota().counter().ruleId().equals(deadRule));
    if (dead.size() > 0) {
      if (!next.take(charges.subset(charge -> !charge.equals(dead.get(0))))) {
        return false;
      }
      throw new UnansweredCharges("no reply", List.of(dead.get(0)));
    }
    boolean passes = next.take(charges);
    for (int i = charges.batchStart(); passes && i < charges.size(); i++) {
      Charge charge = charges.get(i);
      int extra = Math.min(charge.extraWanted(), charge.remaining());
      for (int permit = 0; permit < extra; permit++) {
        Charges one = new Charges();
        one.add(charge.quota(), charge.key());
        next.take(one);
      }
      charge.grantExtra(extra);
      charge.leave(charge.remaining() - extra, charge.resetAt(), charge.answeredAt());
    }
    return passes;
  }

  @Override
  public void giveBack(Charge charge) {
    IntStream.range(0, charge.permits()).forEach(permit -> next.giveBack(charge));
  }

  @Override
  public void clear(Charge charge) {
    next.clear(charge);
  }

  @Override
  public void unblock(String ruleId, String key) {
    next.unblock(ruleId, key);
  }
}
