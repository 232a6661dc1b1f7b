package dev.weir.integration.method;

import dev.weir.rule.Rule;
import dev.weir.rule.pattern.MethodPattern;
import dev.weir.rule.pattern.TargetPattern;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A woven method. It is text only, so a redeployed application can be collected. */
final class MethodSite {
  private final MethodName ownName;
  private final List<MethodName> names;
  private final String returnType;

  /** The rules on it under the latest snapshot that it was called with. */
  volatile @Nullable Guards guards;

  /** {@code names} has the topmost supertype first. {@code returnType} is written as in source. */
  MethodSite(MethodName ownName, List<MethodName> names, String returnType) {
    this.ownName = ownName;
    this.names = names;
    this.returnType = returnType;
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

  String returnType() {
    return returnType;
  }

  @Override
  public String toString() {
    return ownName.toString();
  }
}
