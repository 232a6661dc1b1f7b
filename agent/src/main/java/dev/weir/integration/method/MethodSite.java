package dev.weir.integration.method;

import dev.weir.engine.Engine;
import dev.weir.integration.method.async.Futures;
import dev.weir.reflect.Reactor;
import dev.weir.rule.Binding;
import dev.weir.rule.Rule;
import dev.weir.rule.pattern.MethodPattern;
import dev.weir.rule.pattern.TargetPattern;
import dev.weir.rule.snapshot.Snapshot;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A woven method. It is text only, so a redeployed application can be collected. */
final class MethodSite {
  private final MethodName ownName;
  private final List<MethodName> names;
  final String returnType;

  /** Whether it is declared to return a Mono or a Flux, so that another may take its place. */
  final boolean returnsPublisher;

  /** Whether its type says that its work goes on after it has returned. */
  final boolean endsLater;

  final boolean ofProxy;

  /** The rules on it under the latest snapshot that it was called with. */
  volatile @Nullable Guards guards;

  /** {@code names} has the topmost supertype first. {@code returnType} is written as in source. */
  MethodSite(MethodName ownName, List<MethodName> names, String returnType) {
    this.ownName = ownName;
    this.names = names;
    this.returnType = returnType;
    String raw = returnType.replaceFirst("<.*>", "");
    this.returnsPublisher = raw.equals(Reactor.MONO) || raw.equals(Reactor.FLUX);
    this.endsLater = returnsPublisher || Futures.alwaysTells(raw);
    this.ofProxy = ownName.isOfProxy();
  }

  /** The topmost name that the rule matches, which a proxy and its target have in common. */
  @Nullable MethodName nameUnder(Rule rule) {
    for (MethodName name : names) {
      for (TargetPattern pattern : rule.spec.target.patterns) {
        if (name.matches((MethodPattern) pattern)) {
          return name;
        }
      }
    }
    return null;
  }

  @Override
  public String toString() {
    return ownName.toString();
  }

  /** The rules of one snapshot that apply to one method. */
  static final class Guards {
    final MethodSite site;
    final Snapshot snapshot;
    final List<Guard> list = new ArrayList<>();
    final boolean readArguments;

    /** Set by the first admitted call, which has shown that the rule suits the method. */
    volatile @Nullable PlainGuard plain;

    private volatile boolean admittedAny;

    Guards(MethodSite site, Snapshot snapshot, MethodWarnings warnings) {
      this.site = site;
      this.snapshot = snapshot;
      for (Rule rule : snapshot.methodRules()) {
        MethodName name = site.nameUnder(rule);
        if (name != null) {
          Guard guard = new Guard(rule.on(name.route(snapshot.names())), site, warnings);
          if (guard.returnFits()) {
            list.add(guard);
            warnings.checkReturns(rule, site);
          }
        }
      }
      this.readArguments = list.stream().anyMatch(Guard::readsArguments);
    }

    void noteAdmitted(Engine engine) {
      if (!admittedAny) {
        plain = PlainGuard.of(this, engine);
        admittedAny = true;
      }
    }

    void noteNoRequest(List<Binding> charged) {
      for (Binding binding : charged) {
        of(binding.rule).noteNoRequest();
      }
    }

    Guard of(Rule rule) {
      for (Guard guard : list) {
        if (guard.ruleId().equals(rule.id())) {
          return guard;
        }
      }
      throw new IllegalArgumentException("rule " + rule.id() + " is not on this method");
    }
  }
}
