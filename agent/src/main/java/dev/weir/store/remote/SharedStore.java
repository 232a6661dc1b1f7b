package dev.weir.store.remote;

import dev.weir.base.Layer;
import dev.weir.rule.settings.OnFailure;
import dev.weir.store.Charge;
import dev.weir.store.Charges;
import dev.weir.store.Store;
import dev.weir.store.StoreException;
import dev.weir.store.UnansweredCharges;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Counts in a shared store; and in this JVM for rules that say so, or while the other fails. */
public final class SharedStore implements Store {
  // Constants, as a method reference that is first linked on a full stack can fail for good.
  private static final BiConsumer<Store, Charge> CLEAR = Store::clear;
  private static final BiConsumer<Store, Charge> KEEP = Store::keep;
  private static final BiConsumer<Store, Charge> GIVE_BACK = Store::giveBack;

  private final Store shared;
  private final Store local;
  private final OnFailure onFailure;
  private final Layer health;

  /** Failures go to {@code health}. The shared store reports its own recovery there. */
  public SharedStore(Store shared, Store local, OnFailure onFailure, Layer health) {
    this.shared = shared;
    this.local = local;
    this.onFailure = onFailure;
    this.health = health;
  }

  @Override
  public boolean take(Charges charges) {
    charges.leaveUnanswered();
    if (!charges.any(this::staysLocal)) {
      return takeShared(charges);
    }
    // The local ones first: refusing or returning them costs no round trip.
    Charges here = charges.subset(this::staysLocal);
    Charges there = charges.subset(charge -> !staysLocal(charge));
    if (!local.take(here)) {
      return false;
    }
    boolean passes = there.size() == 0 || takeShared(there);
    if (!passes) {
      giveBackAll(here);
    }
    return passes;
  }

  /** What a failure means for calls under this setting, in the words that start its alarm. */
  public static String meanwhile(OnFailure policy) {
    if (policy == OnFailure.DENY) {
      return "calls are refused with 503";
    }
    return policy == OnFailure.LOCAL
        ? "calls are counted in this JVM"
        : "calls go through unlimited";
  }

  private boolean takeShared(Charges charges) {
    try {
      return shared.take(charges);
    } catch (UnansweredCharges e) {
      boolean passes = followOnFailure(charges.subset(e::includes), e);
      if (!passes) {
        giveBackAll(charges);
      }
      return passes;
    } catch (Throwable e) {
      return followOnFailure(charges, e);
    }
  }

  /** Decides the charges that the shared store has not answered, each as its own rule says. */
  private boolean followOnFailure(Charges failed, Throwable cause) {
    failed.leaveUnanswered();
    Charges denied = failed.subset(charge -> policy(charge) == OnFailure.DENY && !charge.shadow());
    if (denied.size() > 0) {
      health.failed(meanwhile(OnFailure.DENY) + ", as on-failure is deny", cause);
      denied.get(0).deny();
      return false;
    }
    Charges here = failed.subset(charge -> policy(charge) == OnFailure.LOCAL);
    health.failed(meanwhile(here.size() > 0 ? OnFailure.LOCAL : OnFailure.ALLOW), cause);
    for (int i = 0; i < here.size(); i++) {
      here.get(i).fallBack();
    }
    return here.size() == 0 || local.take(here);
  }

  private void giveBackAll(Charges charges) {
    for (int i = charges.batchStart(); i < charges.size(); i++) {
      if (charges.get(i).release()) {
        giveBack(charges.get(i));
      }
    }
  }

  @Override
  public void peek(Charge charge) {
    try {
      home(charge).peek(charge);
    } catch (StoreException e) {
      health.failed(meanwhile(policy(charge)), e);
      if (policy(charge) == OnFailure.LOCAL) {
        charge.fallBack();
        local.peek(charge);
      } else if (policy(charge) == OnFailure.DENY) {
        charge.deny();
      }
    }
  }

  @Override
  public void giveBack(Charge charge) {
    correct(charge, GIVE_BACK);
  }

  @Override
  public void keep(Charge charge) {
    correct(charge, KEEP);
  }

  @Override
  public void clear(Charge charge) {
    local.clear(charge);
    correct(charge, CLEAR);
  }

  @Override
  public void unblock(String ruleId, @Nullable String key) {
    local.unblock(ruleId, key);
    shared.unblock(ruleId, key);
  }

  @Override
  public void unblockHere(String ruleId, @Nullable String key) {
    local.unblockHere(ruleId, key);
    shared.unblockHere(ruleId, key);
  }

  @Override
  public String type() {
    return shared.type();
  }

  @Override
  public long keys() {
    long there = shared.keys();
    return there == UNKNOWN ? UNKNOWN : there + local.keys();
  }

  @Override
  public long evictions() {
    return shared.evictions() + local.evictions();
  }

  @Override
  public void cleanUp() {
    local.cleanUp();
    shared.cleanUp();
  }

  @Override
  public void close() {
    shared.close();
  }

  private void correct(Charge charge, BiConsumer<Store, Charge> correction) {
    try {
      correction.accept(home(charge), charge);
    } catch (StoreException e) {
      health.failed(meanwhile(policy(charge)) + ", and a count could not be corrected", e);
    }
  }

  private Store home(Charge charge) {
    return charge.fellBack() || staysLocal(charge) ? local : shared;
  }

  private boolean staysLocal(Charge charge) {
    return charge.local() || !shared.holds(charge.quota());
  }

  private OnFailure policy(Charge charge) {
    OnFailure own = charge.onFailure();
    return own != null ? own : onFailure;
  }
}
