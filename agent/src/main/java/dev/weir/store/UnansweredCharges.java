package dev.weir.store;

import java.util.List;

/**
 * A store could not answer these charges of a batch. Its answers to the others stand: none of them
 * refuses the call, and their permits are taken.
 */
public final class UnansweredCharges extends StoreException {
  private static final long serialVersionUID = 1;

  private final transient List<Charge> charges;

  public UnansweredCharges(String cause, List<Charge> charges) {
    super(cause);
    this.charges = charges;
  }

  public boolean includes(Charge charge) {
    return charges.contains(charge);
  }
}
