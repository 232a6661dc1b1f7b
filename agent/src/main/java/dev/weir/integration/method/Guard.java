package dev.weir.integration.method;

import dev.weir.checkpoint.RateLimitedException;
import dev.weir.engine.Decision;
import dev.weir.reflect.Property;
import dev.weir.rule.Binding;
import dev.weir.rule.Field;
import dev.weir.rule.Literal;
import dev.weir.rule.Rule;
import dev.weir.rule.RuleSource;
import dev.weir.rule.source.ValueSource;
import java.lang.reflect.Constructor;
import java.security.PrivilegedAction;
import org.jspecify.annotations.Nullable;

/** One rule on one method, and what the method gives its caller when that rule rejects. */
final class Guard {
  private static final String API_EXCEPTION = "dev.weir.api.RateLimitedException";

  final Binding binding;
  private final Rule rule;
  private final MethodSite site;
  private final MethodWarnings warnings;
  private final Literal literal;
  private final String exceptionName;
  private @Nullable Object returnValue;
  private volatile @Nullable Boolean throwFits;
  private volatile boolean ranOutsideRequest;
  private volatile boolean gavePlainFuture;

  Guard(Binding binding, MethodSite site, MethodWarnings warnings) {
    this.binding = binding;
    this.rule = binding.rule;
    this.site = site;
    this.warnings = warnings;
    this.literal = rule.spec.get(Field.RETURN, new Literal(null));
    this.exceptionName = rule.spec.get(Field.THROW, "");
  }

  String ruleId() {
    return rule.id();
  }

  boolean readsArguments() {
    return rule.sources.include(ValueSource.Kind.ARG);
  }

  boolean returns() {
    return rule.spec.has(Field.RETURN);
  }

  boolean throwsOwnException() {
    return !exceptionName.isEmpty();
  }

  /** Where the application has chosen how a call is rejected, that happens at the call. */
  boolean checksSubscriptions() {
    return site.returnsPublisher
        && !returns()
        && !throwsOwnException()
        && !rule.spec.layers().contains(RuleSource.ANNOTATION);
  }

  /** Whether the rule's {@code return}, if it has one, is a value of the method's type. */
  boolean returnFits() {
    try {
      if (returns()) {
        returnValue = ReturnValues.of(literal, site.returnType);
      }
      return true;
    } catch (IllegalArgumentException e) {
      warnings.report(
          rule,
          site,
          "return: "
              + literal
              + " does not fit its type, "
              + site.returnType
              + "; write a value of that type, or null for an object or void");
      return false;
    }
  }

  /** Whether the rule's {@code throw}, if it has one, can be built where the method lives. */
  boolean throwFits(Class<?> owner) {
    Boolean fits = throwFits;
    if (fits == null) {
      fits = !throwsOwnException() || findsOwnException(owner);
      throwFits = fits;
    }
    return fits;
  }

  /** Hears of a call that is in no request, and so has no status for the rule to test. */
  void noteNoRequest() {
    if (rule.readsOuterRequest && !ranOutsideRequest) {
      ranOutsideRequest = true;
      warnings.reportNoRequest(rule, site);
    }
  }

  /** Hears that the method has left its work to a future that cannot tell of its end. */
  void notePlainFuture() {
    if (rule.needsOutcome && !gavePlainFuture) {
      gavePlainFuture = true;
      warnings.reportPlainFuture(rule, site);
    }
  }

  /** Call it once {@link #returnFits} has said so. */
  @Nullable Object returnValue() {
    return returnValue;
  }

  Throwable ownException(Class<?> owner, Decision decision) throws ReflectiveOperationException {
    return constructor(owner).newInstance(decision.message());
  }

  /** The application's copy of the API's exception, so that it can catch it, or else Weir's. */
  RuntimeException defaultException(Class<?> owner, Decision decision)
      throws ReflectiveOperationException {
    try {
      return Class.forName(API_EXCEPTION, false, loaderOf(owner))
          .asSubclass(RuntimeException.class)
          .getConstructor(String.class, long.class)
          .newInstance(
              decision.message(), decision.worthRetrying() ? decision.retryAfterMillis() : 0);
    } catch (ClassNotFoundException absent) {
      return new RateLimitedException(decision.message());
    }
  }

  private boolean findsOwnException(Class<?> owner) {
    String cause;
    try {
      constructor(owner);
      return true;
    } catch (ClassNotFoundException | LinkageError e) {
      cause = " is no class that it can see; write the full name, as in com.acme.BusyException";
    } catch (ClassCastException e) {
      cause = " is not an exception; name a subclass of Throwable";
    } catch (NoSuchMethodException | RuntimeException e) {
      cause = " has no constructor that takes the message; name a class with one for a String";
    }
    warnings.report(rule, site, "throw: " + exceptionName + cause);
    return false;
  }

  private Constructor<? extends Throwable> constructor(Class<?> owner)
      throws ClassNotFoundException, NoSuchMethodException {
    return Property.opened(
        load(exceptionName, owner)
            .asSubclass(Throwable.class)
            .getDeclaredConstructor(String.class));
  }

  /** A nested class may be written with a dot. */
  private static Class<?> load(String name, Class<?> owner) throws ClassNotFoundException {
    try {
      return Class.forName(name, false, loaderOf(owner));
    } catch (ClassNotFoundException e) {
      int dot = name.lastIndexOf('.');
      if (dot < 0) {
        throw e;
      }
      return load(name.substring(0, dot) + '$' + name.substring(dot + 1), owner);
    }
  }

  /** Under a Security Manager, the application's code on the stack may not ask for a loader. */
  @SuppressWarnings("removal") // No annotation covers an import, hence the full name.
  private static ClassLoader loaderOf(Class<?> owner) {
    return java.security.AccessController.doPrivileged(
        (PrivilegedAction<ClassLoader>) owner::getClassLoader);
  }
}
