package dev.weir.store;

import dev.weir.limit.Quota;
import org.jspecify.annotations.Nullable;

/** A store that passes everything on, for decorators to change what they must. */
public abstract class ForwardingStore implements Store {
  protected final Store next;

  protected ForwardingStore(Store next) {
    this.next = next;
  }

  @Override
  public void peek(Charge charge) {
    next.peek(charge);
  }

  @Override
  public void settle(Charge charge, long cost) {
    next.settle(charge, cost);
  }

  @Override
  public void clear(Charge charge) {
    next.clear(charge);
  }

  @Override
  public void unblock(String ruleId, @Nullable String key) {
    next.unblock(ruleId, key);
  }

  @Override
  public boolean holds(Quota quota) {
    return next.holds(quota);
  }

  @Override
  public String type() {
    return next.type();
  }

  @Override
  public long keys() {
    return next.keys();
  }

  @Override
  public long evictions() {
    return next.evictions();
  }

  @Override
  public void cleanUp() {
    next.cleanUp();
  }

  @Override
  public void close() {
    next.close();
  }
}
