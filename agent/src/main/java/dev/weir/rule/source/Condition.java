package dev.weir.rule.source;

import dev.weir.base.Digests;
import dev.weir.net.IpAddress;
import dev.weir.net.Networks;
import java.util.Set;
import java.util.function.Predicate;

/** A test of one of a call's values. It never holds for a call that lacks the value. */
public final class Condition {
  private final ValueSource source;
  private final Predicate<String> test;

  private Condition(ValueSource source, Predicate<String> test) {
    this.source = source;
    this.test = test;
  }

  public static Condition addressIn(Networks networks) {
    return new Condition(ValueSource.IP, address -> networks.contains(IpAddress.parse(address)));
  }

  public static Condition oneOf(ValueSource source, Set<String> values) {
    return new Condition(source, values::contains);
  }

  /** Compares in constant time, so that a caller cannot guess the secret bit by bit. */
  public static Condition isSecret(ValueSource source, String secret) {
    return new Condition(source, offered -> Digests.sameSecret(offered, secret));
  }

  /** Whether it cannot be tested at entry. */
  public boolean needsHandler() {
    return source.needsHandler();
  }

  public boolean holds(Values call) {
    String value = source.kind == ValueSource.Kind.IP ? call.address() : call.value(source);
    return value != null && test.test(value);
  }
}
