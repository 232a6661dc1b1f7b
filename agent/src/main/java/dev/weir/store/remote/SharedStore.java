package dev.weir.store.remote;

import dev.weir.base.Layer;
import dev.weir.rule.settings.OnFailure;
import dev.weir.store.Answer;
import dev.weir.store.Charge;
import dev.weir.store.Charges;
import dev.weir.store.LocalFirstStore;
import dev.weir.store.Store;
import dev.weir.store.StoreException;
import dev.weir.store.memory.MemoryStore;
import org.jspecify.annotations.Nullable;

/** Counts in a shared store; and in this JVM for rules that say so, or while the other fails. */
public final class SharedStore extends LocalFirstStore {
  private final MemoryStore local;
  private final OnFailure onFailure;
  private final Layer health;

  /** Failures go to {@code health}. The shared store reports its own recovery there. */
  public SharedStore(Store shared, MemoryStore local, OnFailure onFailure, Layer health) {
    super(shared);
    this.local = local;
    this.onFailure = onFailure;
    this.health = health;
  }

  /** What a failure means for calls under this setting, in the words that start its alarm. */
  public static String meanwhile(OnFailure policy) {
    if (policy == OnFailure.DENY) {
      // It names no status, as a method and an outbound call get none.
      return "calls are refused";
    }
    return policy == OnFailure.LOCAL
        ? "calls are counted in this JVM"
        : "calls go through unlimited";
  }

  @Override
  protected boolean staysLocal(Charge charge) {
    return charge.terms.local || !next.holds(charge.quota);
  }

  @Override
  protected void takeLocally(Charges charges) {
    local.take(charges);
  }

  /** Decides the charges that the shared store has failed on, each as its own rule says. */
  @Override
  protected void review(Charges shared) {
    Throwable cause = null;
    Charge denied = null;
    Charges here = new Charges(shared);
    for (Charge charge : shared) {
      if (charge.answer().failure != null) {
        cause = charge.answer().failure;
        charge.answer(Answer.NONE);
        if (policy(charge) == OnFailure.LOCAL) {
          here.add(charge);
        } else if (denied == null && policy(charge) == OnFailure.DENY && !charge.terms.shadow) {
          denied = charge;
        }
      }
    }
    if (cause == null || !shared.passes()) {
      return;
    }
    if (denied != null) {
      health.failed(meanwhile(OnFailure.DENY) + ", as on-failure is deny", cause);
      denied.answer(Answer.DENIED);
      return;
    }
    health.failed(meanwhile(here.size() > 0 ? OnFailure.LOCAL : OnFailure.ALLOW), cause);
    Charges rates = new Charges(shared);
    for (Charge charge : here) {
      // A place is left to ConcurrencyStore, which never evicts or unblocks one.
      if (!charge.quota.isConcurrency()) {
        rates.add(charge);
      }
    }
    local.take(rates);
    for (Charge charge : here) {
      charge.answer(charge.answer().asFallback());
    }
  }

  @Override
  public void peek(Charge charge) {
    try {
      home(charge).peek(charge);
    } catch (StoreException e) {
      health.failed(meanwhile(policy(charge)), e);
      if (policy(charge) == OnFailure.LOCAL) {
        local.peek(charge);
        charge.answer(charge.answer().asFallback());
      } else if (policy(charge) == OnFailure.DENY) {
        charge.answer(Answer.DENIED);
      }
    }
  }

  @Override
  public void settle(Charge charge, long cost) {
    // A hold is kept here too, or it would be lost to the calls that fall back.
    if (charge.quota.isHold() && policy(charge) == OnFailure.LOCAL) {
      local.settle(charge, cost);
    }
    try {
      home(charge).settle(charge, cost);
    } catch (StoreException e) {
      notCorrected(charge, e);
    }
  }

  @Override
  public void clear(Charge charge) {
    local.clear(charge);
    try {
      home(charge).clear(charge);
    } catch (StoreException e) {
      notCorrected(charge, e);
    }
  }

  @Override
  public void unblock(String ruleId, @Nullable String key) {
    local.unblock(ruleId, key);
    next.unblock(ruleId, key);
  }

  @Override
  public void unblockHere(String ruleId, @Nullable String key) {
    local.unblockHere(ruleId, key);
    next.unblockHere(ruleId, key);
  }

  @Override
  public long keys() {
    long there = next.keys();
    return there == UNKNOWN ? UNKNOWN : there + local.keys();
  }

  @Override
  public long evictions() {
    return next.evictions() + local.evictions();
  }

  @Override
  public void cleanUp() {
    local.cleanUp();
    next.cleanUp();
  }

  private void notCorrected(Charge charge, StoreException cause) {
    health.failed(meanwhile(policy(charge)) + ", and a count could not be corrected", cause);
  }

  private Store home(Charge charge) {
    return charge.answer().fellBack() || staysLocal(charge) ? local : next;
  }

  private OnFailure policy(Charge charge) {
    return charge.terms.onFailure != null ? charge.terms.onFailure : onFailure;
  }
}
