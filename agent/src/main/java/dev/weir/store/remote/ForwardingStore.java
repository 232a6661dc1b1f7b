package dev.weir.store.remote;

import dev.weir.store.Charge;
import dev.weir.store.Store;

/** A store that passes everything on, for decorators to change what they must. */
abstract class ForwardingStore implements Store {
  final Store next;

  ForwardingStore(Store next) {
    this.next = next;
  }

  @Override
  public void peek(Charge charge) {
    next.peek(charge);
  }

  @Override
  public void giveBack(Charge charge) {
    next.giveBack(charge);
  }

  @Override
  public void keep(Charge charge) {
    next.keep(charge);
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

  /** Names the count that a charge is against. */
  static String countOf(Charge charge) {
    return charge.quota().counter().identity() + '\0' + charge.key();
  }
}
