package dev.weir.rule.source;

import dev.weir.base.Digests;
import dev.weir.base.Wildcards;
import dev.weir.net.IpAddress;
import dev.weir.net.Networks;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** A test of one of a call's values. It never holds for a call that lacks the value. */
public final class Condition {
  private static final String MASK = "****";

  private final ValueSource source;

  /** The values, patterns or networks that it looks for. They may be secrets. */
  private final Collection<?> wanted;

  private final Predicate<String> test;

  private Condition(ValueSource source, Collection<?> wanted, Predicate<String> test) {
    this.source = source;
    this.wanted = wanted;
    this.test = test;
  }

  public static Condition addressIn(Networks networks) {
    return new Condition(
        ValueSource.IP, networks.all(), address -> networks.contains(IpAddress.parse(address)));
  }

  public static Condition oneOf(ValueSource source, Set<String> values) {
    return new Condition(source, values, values::contains);
  }

  /** In a pattern, {@code *} is any run of characters. An empty value counts as absent. */
  public static Condition matching(ValueSource source, List<String> patterns) {
    return new Condition(
        source,
        patterns,
        value -> !value.isEmpty() && patterns.stream().anyMatch(each -> matches(each, value)));
  }

  /** A whole value may be a secret, so it is compared in constant time. */
  private static boolean matches(String pattern, String value) {
    return pattern.contains("*")
        ? Wildcards.match(pattern, value)
        : Digests.sameSecret(value, pattern);
  }

  /** Compares in constant time, so that a caller cannot guess the secret bit by bit. */
  public static Condition isSecret(ValueSource source, String secret) {
    return new Condition(
        source, Collections.singleton(secret), offered -> Digests.sameSecret(offered, secret));
  }

  /** Whether it cannot be tested at entry. */
  public boolean needsHandler() {
    return source.needsHandler();
  }

  /** As {@code source: values}, with the values masked if they may be secrets. */
  String shown(Identity identity) {
    boolean secret = identity.mayBeSecret(source);
    List<String> values =
        wanted.stream()
            .map(Object::toString)
            .map(value -> secret && !value.equals("*") ? MASK : value)
            .collect(Collectors.toList());
    return source + ": " + (values.size() == 1 ? values.get(0) : values.toString());
  }

  public boolean holds(Values call) {
    String value = source.kind == ValueSource.Kind.IP ? call.address() : call.value(source);
    return value != null && test.test(value);
  }
}
